ara_add_test(classifier_tests SOURCES classifier_test.cpp LIBRARIES ara_program)
ara_add_test(edits_tests
  SOURCES bodies_test.cpp constants_test.cpp idle_test.cpp meaning_test.cpp routes_test.cpp state_test.cpp
  LIBRARIES ara_test_game)
ara_add_test(fast_path_tests SOURCES fast_path_test.cpp LIBRARIES ara_test_game ara_program ara_messages)
target_compile_definitions(fast_path_tests PRIVATE
  ARA_WORKER="$<TARGET_FILE:ara-worker>" ARA_CLANG="${ARA_CLANG}")
