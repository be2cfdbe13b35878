# A 2-D convolution tuned by macros, with a __constant__ filter. First, on the GPU:
#   tunewright tune convolution.yaml --db results.db
#   tunewright export --db results.db -o tunings.twc
cmake_minimum_required(VERSION 3.22)
project(Convolution LANGUAGES CXX)

find_package(Tunewright REQUIRED)

add_executable(convolution main.cpp)
tunewright_add_tunings(convolution CACHE tunings.twc SPEC convolution.yaml)
