ara_add_test(runtime_tests
  SOURCES files_test.cpp migration_test.cpp property_test.cpp rig.cpp world_test.cpp
  LIBRARIES ara_runtime nlohmann_json::nlohmann_json
  SANITIZE asan)
# One batch: nearly all of each file's compile time would go to Catch2 and JSON.
set_target_properties(runtime_tests PROPERTIES UNITY_BUILD ON)

ara_add_fuzzer(world_file_fuzzer world_file_fuzzer.cpp ara_runtime)

ara_add_test(playing_tests SOURCES playing_test.cpp LIBRARIES ara_test_game)

ara_add_test(trace_tests
  SOURCES trace_test.cpp
  LIBRARIES ara_trace ara_test_scratch nlohmann_json::nlohmann_json)
