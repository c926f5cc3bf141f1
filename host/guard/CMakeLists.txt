add_library(ara_guard STATIC call_guard.cpp call_stack.cpp signals.cpp tracer.cpp watchdog.cpp)
target_link_libraries(ara_guard PUBLIC ara_support Threads::Threads)
