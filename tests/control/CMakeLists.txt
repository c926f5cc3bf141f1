ara_add_test(messages_tests SOURCES messages_test.cpp LIBRARIES ara_test_scratch SANITIZE asan)
ara_add_test(control_tests SOURCES control_test.cpp LIBRARIES ara_supervisor ara_test_scratch)
target_compile_definitions(control_tests PRIVATE ARA_ACTIONS_PAGE="${PROJECT_SOURCE_DIR}/docs/actions.md")
ara_add_fuzzer(message_fuzzer message_fuzzer.cpp ara_messages)
