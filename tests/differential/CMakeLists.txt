find_program(ARA_PLAIN_COMPILER clang++ HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

ara_add_test(differential_test
  SOURCES clean_build.cpp differential_test.cpp editor.cpp patterns.cpp sample.cpp
  LIBRARIES ara_test_game)
target_compile_definitions(differential_test PRIVATE
  ARA_PLAIN_COMPILER="${ARA_PLAIN_COMPILER}" ARA_INCLUDE_DIR="${PROJECT_BINARY_DIR}/include")
