# Layer normalisation's backward pass, with atomics and scratch. First, on the GPU:
#   tunewright tune layer_norm.yaml --db results.db
#   tunewright export --db results.db -o tunings.twc
cmake_minimum_required(VERSION 3.22)
project(LayerNorm LANGUAGES CXX)

find_package(Tunewright REQUIRED)

add_executable(layer_norm main.cpp)
tunewright_add_tunings(layer_norm CACHE tunings.twc SPEC layer_norm.yaml)
