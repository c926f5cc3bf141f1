add_library(ara_support STATIC hash.cpp)
target_include_directories(ara_support PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(ara_support PRIVATE PkgConfig::xxhash)
