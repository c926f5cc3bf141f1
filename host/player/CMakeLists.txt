add_executable(ara-player autosave.cpp main.cpp player.cpp screen.cpp)
target_link_libraries(ara-player PRIVATE ara_live ara_overlay nlohmann_json::nlohmann_json)
# Modules call the runtime by name, so all of it must be there, and exported.
set_target_properties(ara-player PROPERTIES
  ENABLE_EXPORTS ON
  LINK_LIBRARY_OVERRIDE_ara_runtime WHOLE_ARCHIVE
  RUNTIME_OUTPUT_DIRECTORY ${ARA_LIBEXEC_DIR})
