# A reduction that leaves partial sums. First, on the GPU:
#   tunewright tune partial_sums.yaml --db results.db
#   tunewright export --db results.db -o tunings.twc
cmake_minimum_required(VERSION 3.22)
project(PartialSums LANGUAGES CXX CUDA)

find_package(Tunewright REQUIRED)

add_executable(partial_sums main.cu)
tunewright_add_tunings(partial_sums CACHE tunings.twc)
