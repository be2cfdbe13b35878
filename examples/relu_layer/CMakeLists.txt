# A host function whose best variant depends on its data. It needs no GPU:
#   TUNEWRIGHT_CAPTURE=saved build/relu_layer
#   tunewright tune layer.yaml --captured saved --db results.db
#   tunewright export --db results.db -o tunings.twc
#   cmake -B build -DTUNINGS=tunings.twc && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(ReluLayer LANGUAGES CXX)

find_package(Tunewright REQUIRED)

add_executable(relu_layer main.cpp)
tunewright_add_tunings(relu_layer SPEC layer.yaml CACHE ${TUNINGS})
