add_library(ara_live STATIC
  commit.cpp connection.cpp environment.cpp exports.cpp module_guard.cpp session.cpp
  session_patches.cpp stepping.cpp)
target_link_libraries(ara_live PUBLIC ara_link ara_messages ara_runtime PRIVATE nlohmann_json::nlohmann_json)
