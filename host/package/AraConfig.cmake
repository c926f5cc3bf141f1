# For find_package(Ara). It works from wherever its prefix is, Ara's build folder included.
if(TARGET Ara::host)
  return()
endif()
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" _ara_prefix)  # It may have been found through /lib, a link to /usr/lib.
get_filename_component(_ara_prefix "${_ara_prefix}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY ARA_PREFIX "${_ara_prefix}")

add_executable(Ara::ara IMPORTED)
set_target_properties(Ara::ara PROPERTIES IMPORTED_LOCATION "${_ara_prefix}/bin/ara")

# The headers alone, for an engine's libraries.
add_library(Ara::api INTERFACE IMPORTED)
target_include_directories(Ara::api INTERFACE "${_ara_prefix}/include")
target_compile_features(Ara::api INTERFACE cxx_std_20)

add_library(Ara::host SHARED IMPORTED)
set_target_properties(Ara::host PROPERTIES
  IMPORTED_LOCATION "${_ara_prefix}/lib/ara/libara_host.so" INTERFACE_LINK_LIBRARIES Ara::api)

add_library(Ara::ship STATIC IMPORTED)
set_target_properties(Ara::ship PROPERTIES
  IMPORTED_LOCATION "${_ara_prefix}/lib/ara/libara_ship.a" INTERFACE_LINK_LIBRARIES Ara::api)

unset(_ara_prefix)
include("${CMAKE_CURRENT_LIST_DIR}/AraProject.cmake")
