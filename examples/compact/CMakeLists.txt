# Stream compaction with CUB and temporary storage. First, on the GPU:
#   tunewright tune compact.yaml --db results.db
#   tunewright export --db results.db -o tunings.twc
cmake_minimum_required(VERSION 3.22)
project(Compact LANGUAGES CXX)

find_package(Tunewright REQUIRED)

add_executable(compact main.cpp)
tunewright_add_tunings(compact CACHE tunings.twc SPEC compact.yaml)
