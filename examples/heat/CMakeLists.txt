# A kernel templated on a traits class, which takes a struct. First, on the GPU:
#   tunewright tune heat.yaml --db results.db
#   tunewright export --db results.db -o tunings.twc
cmake_minimum_required(VERSION 3.22)
project(Heat LANGUAGES CXX CUDA)

find_package(Tunewright REQUIRED)

add_executable(heat main.cu)
tunewright_add_tunings(heat CACHE tunings.twc)
