add_library(ara_loop STATIC loop.cpp pipe.cpp process.cpp)
target_link_libraries(ara_loop PUBLIC ara_messages PRIVATE PkgConfig::libuv)
