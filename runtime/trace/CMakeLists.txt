add_library(ara_trace STATIC recording.cpp settings.cpp trace.cpp)
target_link_libraries(ara_trace PUBLIC ara_support PRIVATE nlohmann_json::nlohmann_json)
# spdlog is compiled in and hidden. The player and ara::Host share a process with code that may have its own.
target_include_directories(ara_trace SYSTEM PRIVATE
  $<TARGET_PROPERTY:spdlog::spdlog,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(ara_trace PRIVATE FMT_HEADER_ONLY)
set_target_properties(ara_trace PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
