add_library(ara_mcp STATIC server.cpp stdio.cpp tool.cpp)
target_link_libraries(ara_mcp PUBLIC ara_control PRIVATE cereal::cereal Threads::Threads)
