cmake_minimum_required(VERSION 3.21)
project(engine LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
include(cmake/backend.cmake)

add_library(matvec SHARED src/matvec.cpp)
set_target_properties(matvec PROPERTIES VERSION 1.0.0 SOVERSION 1 WINDOWS_EXPORT_ALL_SYMBOLS ON)
compile_for_backend(src/matvec.cpp)

add_executable(engine src/main.cpp)
target_link_libraries(engine PRIVATE matvec)
