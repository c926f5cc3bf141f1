add_library(ara_messages STATIC channel.cpp codec.cpp)
target_link_libraries(ara_messages PUBLIC ara_support PRIVATE cereal::cereal)
