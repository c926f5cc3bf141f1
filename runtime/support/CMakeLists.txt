add_library(ara_support STATIC files.cpp hash.cpp install.cpp suggest.cpp)
target_include_directories(ara_support PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(ara_support PRIVATE PkgConfig::xxhash)
