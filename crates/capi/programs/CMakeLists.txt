# The example and the tests, built against an installed package:
#   cmake -S crates/capi/programs -B build -DCMAKE_PREFIX_PATH=OUT/c && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(walkable_programs C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(walkable REQUIRED)
set(LIBRARY walkable::walkable CACHE STRING "What the C++ programs link")

foreach(program server digest test_wrapper)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} ${LIBRARY})
endforeach()
add_executable(test_c test_c.c)
target_link_libraries(test_c walkable::shared)
if(UNIX)
  add_executable(test_fork test_fork.cpp)
  target_link_libraries(test_fork ${LIBRARY} -fno-sanitize=all)
  # A fork can copy a sanitizer's own locks while they are held.
  target_compile_options(test_fork PRIVATE -fno-sanitize=all)
endif()
