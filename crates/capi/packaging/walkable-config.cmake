# walkable::walkable is the static library, and walkable::shared the shared one.
if(TARGET walkable::walkable)
  return()
endif()
get_filename_component(_walkable_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(_walkable_system "@SYSTEM_LIBRARIES@")
string(REPLACE " " ";" _walkable_system "${_walkable_system}")

add_library(walkable::walkable STATIC IMPORTED)
set_target_properties(walkable::walkable PROPERTIES
  IMPORTED_LOCATION "${_walkable_prefix}/lib/@ARCHIVE@"
  INTERFACE_LINK_LIBRARIES "${_walkable_system}")

add_library(walkable::shared SHARED IMPORTED)
set_target_properties(walkable::shared PROPERTIES
  IMPORTED_LOCATION "${_walkable_prefix}/lib/@SHARED@"
  IMPORTED_IMPLIB "${_walkable_prefix}/lib/@SHARED@.lib")

set_target_properties(walkable::walkable walkable::shared PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_walkable_prefix}/include")
if(CMAKE_CXX_COMPILER_LOADED)
  set_target_properties(walkable::walkable walkable::shared PROPERTIES INTERFACE_COMPILE_FEATURES cxx_std_17)
endif()
