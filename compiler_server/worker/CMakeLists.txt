find_library(ARA_CLANG_LIBRARY clang-cpp REQUIRED HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)

add_executable(ara-worker
  alignment.cpp
  backend.cpp
  closures.cpp
  codegen.cpp
  compilation.cpp
  constant_reads.cpp
  data_types.cpp
  declarations.cpp
  demand.cpp
  dependencies.cpp
  editor.cpp
  external_source.cpp
  fingerprints.cpp
  hash_tables.cpp
  hoisting.cpp
  instantiator.cpp
  invocation.cpp
  ir_hash.cpp
  jobs.cpp
  known_symbols.cpp
  lookup_keys.cpp
  lowering.cpp
  main.cpp
  outliner.cpp
  precompile.cpp
  preload.cpp
  reflection.cpp
  session.cpp
  source_log.cpp
  source_text.cpp
  spare.cpp
  symbols.cpp
  value_hashes.cpp
  visibility.cpp)
target_include_directories(ara-worker SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_precompile_headers(ara-worker PRIVATE clang.hpp)
set_source_files_properties(hash_tables.cpp PROPERTIES
  COMPILE_OPTIONS -fno-access-control
  SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(ara-worker PRIVATE ara_unit ara_messages ara_trace ${ARA_CLANG_LIBRARY} LLVM)
# The time goes into Clang's own libraries. Optimizing the code around them only slows the build.
target_compile_options(ara-worker PRIVATE -O1)
set_target_properties(ara-worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${ARA_LIBEXEC_DIR}
  INSTALL_RPATH_USE_LINK_PATH ON)
