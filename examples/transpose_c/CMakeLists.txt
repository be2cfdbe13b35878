# Plain C, which reads the cache when it runs. It needs no GPU:
#   tunewright tune transpose.yaml --db results.db
#   tunewright export --db results.db -o tunings.twc
#   build/transpose tunings.twc 1000
# Without CMake: cc -O3 main.c $(pkg-config --cflags --libs tunewright)
cmake_minimum_required(VERSION 3.22)
project(Transpose LANGUAGES C)

find_package(Tunewright REQUIRED)

add_executable(transpose main.c)
target_link_libraries(transpose PRIVATE Tunewright::cache_static)
