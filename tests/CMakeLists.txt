find_package(Catch2 REQUIRED)

option(ARA_FUZZ "Build the libFuzzer programs; needs Clang" OFF)

add_custom_target(ara_asan_tests)
add_custom_target(ara_tsan_tests)
add_custom_target(ara_fuzzers)

# ara_add_test(NAME SOURCES file... [LIBRARIES target...] [SANITIZE asan tsan])
# One Catch2 program, build/tests/bin/NAME. `./dev sanitize` runs it again under the sanitizers named.
function(ara_add_test name)
  cmake_parse_arguments(test "" "" "SOURCES;LIBRARIES;SANITIZE" ${ARGN})
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE ara_test_main ${test_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS "${test_SANITIZE}" TIMEOUT 1200)
  foreach(sanitizer IN LISTS test_SANITIZE)
    add_dependencies(ara_${sanitizer}_tests ${name})
  endforeach()
endfunction()

# ara_add_fuzzer(NAME SOURCE library...): for `./dev fuzz`. In other builds it is only compiled.
function(ara_add_fuzzer name source)
  if(ARA_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fuzzers)
    add_dependencies(ara_fuzzers ${name})
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

add_subdirectory(support)
add_subdirectory(control)
add_subdirectory(play)
add_subdirectory(mcp_client)
