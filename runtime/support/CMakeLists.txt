add_library(ara_support STATIC demangle.cpp files.cpp guard.cpp hash.cpp install.cpp paths.cpp
  project_layout.cpp suggest.cpp)
target_include_directories(ara_support PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(ara_support PRIVATE PkgConfig::xxhash)
