# walkable::walkable is the static library, and walkable::shared the shared one. For Visual Studio, the static one
# follows the MSVC_RUNTIME_LIBRARY of what links it, and walkable::mt is that for /MT in any case.
if(TARGET walkable::walkable)
  return()
endif()
get_filename_component(_walkable_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(_walkable_system "@SYSTEM_LIBRARIES@")
# A framework is one item with its flag.
string(REGEX MATCHALL "(-framework )?[^ ]+" _walkable_system "${_walkable_system}")
set(_walkable_usual "${_walkable_prefix}/lib/@ARCHIVE@")
set(_walkable_mt "${_walkable_prefix}/lib/@MT_ARCHIVE@")
set(_walkable_runtime "$<GENEX_EVAL:$<TARGET_PROPERTY:MSVC_RUNTIME_LIBRARY>>")
set(_walkable_is_mt "$<OR:$<STREQUAL:${_walkable_runtime},MultiThreaded>,$<STREQUAL:${_walkable_runtime},MultiThreadedDebug>>")

add_library(walkable::walkable INTERFACE IMPORTED)
set_target_properties(walkable::walkable PROPERTIES
  INTERFACE_LINK_LIBRARIES "$<IF:${_walkable_is_mt},${_walkable_mt},${_walkable_usual}>;${_walkable_system}")

add_library(walkable::mt INTERFACE IMPORTED)
set_target_properties(walkable::mt PROPERTIES INTERFACE_LINK_LIBRARIES "${_walkable_mt};${_walkable_system}")

add_library(walkable::shared SHARED IMPORTED)
set_target_properties(walkable::shared PROPERTIES
  IMPORTED_LOCATION "${_walkable_prefix}/lib/@SHARED@"
  IMPORTED_IMPLIB "${_walkable_prefix}/lib/@IMPORT@")

set_target_properties(walkable::walkable walkable::mt walkable::shared PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_walkable_prefix}/include")
if(CMAKE_CXX_COMPILER_LOADED)
  set_target_properties(walkable::walkable walkable::mt walkable::shared PROPERTIES INTERFACE_COMPILE_FEATURES cxx_std_17)
endif()
