# A templated CUDA kernel. First, on the GPU:
#   tunewright tune scale_add.yaml --db results.db
#   tunewright export --db results.db -o tunings.twc
cmake_minimum_required(VERSION 3.22)
project(ScaleAdd LANGUAGES CXX CUDA)

find_package(Tunewright REQUIRED)

add_executable(scale_add main.cu)
tunewright_add_tunings(scale_add CACHE tunings.twc)
