add_library(ara_program STATIC
  classifier.cpp
  difference.cpp
  header_edits.cpp
  impact.cpp
  moved_types.cpp
  planner.cpp
  program.cpp
  rebuild.cpp
  renamed_variables.cpp
  restart_reasons.cpp
  running.cpp
  schema_merge.cpp
  sources.cpp
  symbol_index.cpp
  type_graph.cpp
  variables.cpp)
target_link_libraries(ara_program PUBLIC ara_unit PRIVATE ara_runtime cereal::cereal)
