# The example and the tests, built against an installed package:
#   cmake -S crates/capi/programs -B build -DCMAKE_PREFIX_PATH=OUT/c && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(walkable_programs C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(walkable REQUIRED)
find_package(Threads REQUIRED)

foreach(program server digest test_wrapper)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} walkable::walkable Threads::Threads)
endforeach()
add_executable(test_c test_c.c)
target_link_libraries(test_c walkable::shared)
