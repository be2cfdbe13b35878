# A small library as it is before it is tuned. docs/tuning.md takes its kernel to production.
cmake_minimum_required(VERSION 3.22)
project(Volume LANGUAGES CXX CUDA)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(volume STATIC src/log.cpp src/window.cu)
target_include_directories(volume PUBLIC include PRIVATE src/detail)
target_compile_definitions(volume PRIVATE VOLUME_WHITE=255)
target_compile_features(volume PUBLIC cxx_std_17 cuda_std_17)

add_executable(viewer main.cu)
target_link_libraries(viewer PRIVATE volume)
