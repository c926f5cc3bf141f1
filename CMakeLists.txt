cmake_minimum_required(VERSION 3.25)
project(Ara VERSION 0.1.0 DESCRIPTION "Live C++ hot reload for games" LANGUAGES C CXX)

option(ARA_BUILD_TESTS "Build Ara's tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
# Off unless ./dev turns it on: a newer compiler's new warning must not stop a user's build.
option(ARA_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
if(ARA_WERROR)
  add_compile_options(-Werror)
endif()
# In a unity build g++ takes each source for a header.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
if(PROJECT_IS_TOP_LEVEL)
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
else()  # Ara's speed and its exported names must not depend on how the engine is built.
  add_compile_options(-O2 -fexceptions -frtti)
  set(CMAKE_CXX_VISIBILITY_PRESET default)
  set(CMAKE_VISIBILITY_INLINES_HIDDEN OFF)
  set(CMAKE_UNITY_BUILD OFF)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
  set(CMAKE_DEBUG_POSTFIX "")
endif()

# The build tree has the shape of an installed one, so programs find each other the same way in both.
# A generator expression keeps a generator with several configurations from adding a folder for each.
set(ARA_BIN_DIR $<1:${PROJECT_BINARY_DIR}/bin>)
set(ARA_LIBEXEC_DIR $<1:${PROJECT_BINARY_DIR}/libexec/ara>)
set(ARA_LIB_DIR $<1:${PROJECT_BINARY_DIR}/lib/ara>)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(cereal REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Clang 22 rejects the way that fmt 10 checks format strings while compiling, so they are checked when used.
if(fmt_VERSION_MAJOR EQUAL 10)
  add_compile_definitions(FMT_CONSTEVAL=)
endif()

# Only Clang can share one precompiled header between targets whose macros differ.
if(PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
  add_library(ara_common_headers OBJECT ${PROJECT_BINARY_DIR}/common_headers.cpp)
  target_link_libraries(ara_common_headers PRIVATE nlohmann_json::nlohmann_json)
  target_precompile_headers(ara_common_headers PRIVATE runtime/base/support/common_headers.hpp)
endif()

# A leaf is a folder of sources with one job, and one target. It may use only the leaves declared before it,
# which tests/layout_test.cpp checks.
#
# ara_leaf(FOLDER [NAME target] [PROGRAM folder | SHARED] [UNITY] [COLD] [OWN_HEADERS] [USES target...] [PRIVATE target...])
#   The target is a static library, ara_<the folder's last part>, unless it is a PROGRAM, built into that folder.
#   UNITY compiles the leaf as one file, which is much faster for small sources with the same large includes.
#   COLD is for code whose speed matters little. Clang inlines less of it, and builds it a fifth faster.
#   OWN_HEADERS leaves out the precompiled headers that the other leaves share.
function(ara_leaf folder)
  cmake_parse_arguments(leaf "SHARED;UNITY;COLD;OWN_HEADERS" "NAME;PROGRAM" "USES;PRIVATE" ${ARGN})
  cmake_path(GET folder FILENAME name)
  if(NOT leaf_NAME)
    set(leaf_NAME ara_${name})
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(leaf_PROGRAM)
    add_executable(${leaf_NAME} ${sources})
    set_target_properties(${leaf_NAME} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${leaf_PROGRAM})
  elseif(leaf_SHARED)
    add_library(${leaf_NAME} SHARED ${sources})
  else()
    add_library(${leaf_NAME} STATIC ${sources})
  endif()
  target_link_libraries(${leaf_NAME} PUBLIC ${leaf_USES} PRIVATE ${leaf_PRIVATE})
  set_target_properties(${leaf_NAME} PROPERTIES UNITY_BUILD ${leaf_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  if(leaf_COLD AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    target_compile_options(${leaf_NAME} PRIVATE "SHELL:-mllvm -inline-threshold=10" "SHELL:-mllvm -inlinehint-threshold=25")
  endif()
  if(TARGET ara_common_headers AND NOT leaf_OWN_HEADERS)
    target_precompile_headers(${leaf_NAME} REUSE_FROM ara_common_headers)
    # As for the headers, in a program too.
    set_target_properties(${leaf_NAME} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${leaf_NAME} PRIVATE -fPIC)
  endif()
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_property(GLOBAL APPEND PROPERTY ARA_LEAVES ${path})
endfunction()

add_subdirectory(runtime)
add_subdirectory(compiler_server)
add_subdirectory(host)

if(ARA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
