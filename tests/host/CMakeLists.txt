# Not under sanitizers, which take the same signals.
ara_add_test(guard_tests SOURCES process/guard_test.cpp LIBRARIES ara_faults ara_test_scratch)

# Links no part of the engine, to show that patching needs none.
ara_add_test(patching_tests
  SOURCES process/patching_test.cpp linker/linker_test.cpp
  LIBRARIES ara_linker ara_test_scratch
  SANITIZE tsan)
target_compile_definitions(patching_tests PRIVATE ARA_CLANG="${ARA_CLANG}")

ara_add_test(driver_tests SOURCES game/driver_test.cpp LIBRARIES ara_driver ara_test_scratch SANITIZE tsan)
target_compile_definitions(driver_tests PRIVATE ARA_CLANG="${ARA_CLANG}")

ara_add_test(control_tests SOURCES tool/control_test.cpp LIBRARIES ara_supervisor ara_test_scratch)
target_compile_definitions(control_tests PRIVATE ARA_ACTIONS_PAGE="${PROJECT_SOURCE_DIR}/docs/reference/actions.md")
