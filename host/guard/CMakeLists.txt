add_library(ara_guard STATIC call_guard.cpp call_stack.cpp signals.cpp watchdog.cpp)
target_include_directories(ara_guard PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ara_guard PUBLIC Threads::Threads)
