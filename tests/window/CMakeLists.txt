ara_add_test(window_test
  SOURCES demo_test.cpp display.cpp window_test.cpp
  LIBRARIES ara_test_game PkgConfig::window_libraries)
