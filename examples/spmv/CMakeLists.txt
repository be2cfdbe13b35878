# A sparse matrix in CSR form times a vector. First, on the GPU:
#   tunewright tune spmv.yaml --db results.db
#   tunewright export --db results.db -o tunings.twc
cmake_minimum_required(VERSION 3.22)
project(Spmv LANGUAGES CXX)

find_package(Tunewright REQUIRED)

add_executable(spmv main.cpp)
tunewright_add_tunings(spmv CACHE tunings.twc SPEC spmv.yaml)
