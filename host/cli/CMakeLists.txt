find_package(CLI11 REQUIRED)

add_executable(ara ctl.cpp logs.cpp main.cpp scaffold.cpp)
target_link_libraries(ara PRIVATE ara_mcp ara_supervisor CLI11::CLI11 fmt::fmt)
set_target_properties(ara PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ARA_BIN_DIR})
