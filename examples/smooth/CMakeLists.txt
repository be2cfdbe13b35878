# A CUDA kernel tuned by macros. First, on the GPU:
#   tunewright tune smooth.yaml --db results.db
#   tunewright export --db results.db -o tunings.twc
cmake_minimum_required(VERSION 3.22)
project(Smooth LANGUAGES CXX)

find_package(Tunewright REQUIRED)

add_executable(smooth main.cpp)
tunewright_add_tunings(smooth CACHE tunings.twc SPEC smooth.yaml STALE error)
