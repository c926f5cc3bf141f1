add_library(ara_compile STATIC
  build.cpp cache.cpp checkpoints.cpp compiler.cpp findings.cpp inputs.cpp jobs.cpp leading_includes.cpp
  precompiled_headers.cpp process_groups.cpp reloader.cpp shortcuts.cpp source_states.cpp workers.cpp)
target_link_libraries(ara_compile PUBLIC ara_program ara_unit ara_watch ara_trace PRIVATE cereal::cereal)
