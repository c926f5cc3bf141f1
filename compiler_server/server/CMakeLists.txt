add_executable(ara-server main.cpp server.cpp)
set_target_properties(ara-server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ARA_LIBEXEC_DIR})
target_link_libraries(ara-server PRIVATE ara_asset_rules ara_compile ara_export)
