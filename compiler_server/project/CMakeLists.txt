find_package(tomlplusplus REQUIRED)
find_program(ARA_CLANG clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

add_library(ara_project STATIC
  agent_files.cpp asset_rules.cpp build_settings.cpp command.cpp compile_commands.cpp manifest.cpp
  native_libraries.cpp project.cpp toolchain.cpp workspace.cpp)
set_source_files_properties(toolchain.cpp PROPERTIES COMPILE_DEFINITIONS ARA_CLANG="${ARA_CLANG}")
target_link_libraries(ara_project PUBLIC ara_loop PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
