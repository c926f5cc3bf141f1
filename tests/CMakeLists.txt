find_package(Catch2 REQUIRED)

# ara_add_test(NAME SOURCES file... [LIBRARIES target...]): one Catch2 program, build/tests/bin/NAME.
function(ara_add_test name)
  cmake_parse_arguments(test "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE ara_test_main ${test_LIBRARIES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_subdirectory(support)
