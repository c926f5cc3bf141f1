add_library(ara_host_events STATIC events.cpp)
target_link_libraries(ara_host_events PUBLIC ara_host_api ara_support)

# Shared, so that an engine links one file and needs none of Ara's own dependencies to build.
add_library(ara_host SHARED live_host.cpp supervisor_process.cpp)
target_link_libraries(ara_host PUBLIC ara_host_api PRIVATE ara_host_events ara_live)
target_link_options(ara_host PRIVATE LINKER:-z,nodelete LINKER:-z,defs)
set_target_properties(ara_host PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${ARA_LIB_DIR}
  LINK_LIBRARY_OVERRIDE_ara_runtime WHOLE_ARCHIVE)
