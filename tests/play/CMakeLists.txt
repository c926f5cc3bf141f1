ara_add_test(loop_tests SOURCES loop_test.cpp LIBRARIES ara_test_game)
ara_add_test(agents_tests SOURCES agents_test.cpp LIBRARIES ara_test_game)
ara_add_test(endurance_tests SOURCES endurance_test.cpp LIBRARIES ara_test_game)
ara_add_test(tracing_tests SOURCES tracing_test.cpp LIBRARIES ara_test_game)
