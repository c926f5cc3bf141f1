add_library(ara_program STATIC
  classifier.cpp
  difference.cpp
  planner.cpp
  program.cpp
  running.cpp
  schema_merge.cpp
  sources.cpp
  type_graph.cpp
  variables.cpp)
target_link_libraries(ara_program PUBLIC ara_unit PRIVATE cereal::cereal)
