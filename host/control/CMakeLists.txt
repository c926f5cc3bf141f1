add_library(ara_control STATIC actions.cpp json.cpp project_paths.cpp remote.cpp socket.cpp validation.cpp)
target_link_libraries(ara_control PUBLIC ara_loop nlohmann_json::nlohmann_json)
# The `ara` program only passes messages on, and JSON is slow to optimize.
target_compile_options(ara_control PUBLIC $<$<CONFIG:Release>:-O1>)
target_compile_definitions(ara_control PUBLIC ARA_VERSION="${PROJECT_VERSION}")
