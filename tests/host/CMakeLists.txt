# Not under sanitizers, which take the same signals.
ara_add_test(guard_test SOURCES guard_test.cpp LIBRARIES ara_guard ara_test_scratch)

ara_add_test(linker_test SOURCES linker_test.cpp LIBRARIES ara_link ara_test_scratch SANITIZE tsan)
target_compile_definitions(linker_test PRIVATE ARA_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang++")
