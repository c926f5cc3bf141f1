add_library(ara_supervisor STATIC
  child.cpp clients.cpp dispatcher.cpp event_json.cpp event_log.cpp event_text.cpp player_link.cpp restart.cpp
  server_link.cpp session.cpp supervisor.cpp)
target_link_libraries(ara_supervisor PUBLIC ara_control ara_trace PRIVATE spdlog::spdlog)
