add_library(ara_unit STATIC job.cpp outline.cpp unit.cpp)
target_link_libraries(ara_unit PUBLIC ara_support PRIVATE cereal::cereal)
