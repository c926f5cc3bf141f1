# Not under sanitizers, which take the same signals.
ara_add_test(guard_test SOURCES guard_test.cpp LIBRARIES ara_guard ara_test_scratch)

ara_add_test(linker_test SOURCES linker_test.cpp session_test.cpp LIBRARIES ara_live ara_test_scratch SANITIZE tsan)
target_compile_definitions(linker_test PRIVATE ARA_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang++")

ara_add_test(player_test SOURCES debugging_test.cpp faults_test.cpp libraries_test.cpp LIBRARIES ara_test_game)

ara_add_test(embedding_test SOURCES embedding_test.cpp LIBRARIES ara_host ara_test_game)
set_target_properties(embedding_test PROPERTIES ENABLE_EXPORTS ON)

ara_add_test(shipping_test SOURCES shipping_test.cpp LIBRARIES ara_test_game)
target_compile_definitions(shipping_test PRIVATE
  ARA_BUILD_TREE="${PROJECT_BINARY_DIR}" ARA_CMAKE="${CMAKE_COMMAND}" ARA_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang++")
