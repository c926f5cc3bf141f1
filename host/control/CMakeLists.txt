add_library(ara_control STATIC actions.cpp json.cpp project_paths.cpp remote.cpp socket.cpp validation.cpp)
target_link_libraries(ara_control PUBLIC ara_loop nlohmann_json::nlohmann_json)
target_compile_definitions(ara_control PUBLIC ARA_VERSION="${PROJECT_VERSION}")
