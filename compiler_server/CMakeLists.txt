# Turns saved files into patches. Uses runtime/, and never host/.
find_package(tomlplusplus REQUIRED)
find_program(ARA_CLANG clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(ARA_CLANG_LIBRARY clang-cpp REQUIRED HINTS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)

# What the server asks of a worker, and what comes back.
ara_leaf(jobs UNITY USES ara_heap_types PRIVATE cereal::cereal)

# worker: all use of Clang.
add_library(ara_clang INTERFACE)
target_include_directories(ara_clang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(ara_clang INTERFACE ${ARA_CLANG_LIBRARY} LLVM)

# The time goes into Clang's own libraries. Optimizing the code around them only slows the build.
function(ara_worker_leaf name)
  ara_leaf(worker/${name} UNITY OWN_HEADERS ${ARGN})
  target_compile_options(ara_${name} PRIVATE -O1)
  # The namespaces clang and llvm share many names, so the sources that use each are compiled apart.
  set_target_properties(ara_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ara_${name} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} uses_llvm REGEX "^using namespace llvm;")
    list(LENGTH uses_llvm group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP part${group})
  endforeach()
  if(name STREQUAL frontend)
    target_precompile_headers(ara_frontend PRIVATE worker/frontend/clang.hpp)
  else()
    target_precompile_headers(ara_${name} REUSE_FROM ara_frontend)
  endif()
endfunction()

ara_leaf(worker/directives PRIVATE ara_clang ara_support)  # Lexes leading #includes. The server links this leaf.
ara_worker_leaf(frontend USES ara_clang ara_jobs ara_project_paths ara_trace)  # Parses a file, and keeps it open.
ara_worker_leaf(identity USES ara_frontend)  # Names and hashes that stay the same across edits.
ara_worker_leaf(outline USES ara_identity)  # Builds the use index: what each declaration depends on.
ara_worker_leaf(reflect USES ara_outline)  # Builds the schema of marked types and functions.
ara_worker_leaf(frames USES ara_identity PRIVATE ara_protocol)  # Lets a call that is under way go on in new code.
ara_worker_leaf(codegen USES ara_frames ara_reflect)  # From the AST to named symbols and machine code.
ara_worker_leaf(incremental USES ara_outline)  # Parses only the edited bodies, into the open file.
ara_worker_leaf(eval USES ara_frontend)  # Writes the function around the code of `eval`.
ara_worker_leaf(compile USES ara_codegen ara_eval ara_incremental ara_reflect)  # Runs each kind of job.
ara_leaf(worker/main NAME ara-worker PROGRAM ${ARA_LIBEXEC_DIR}  # Takes jobs from the server, and forks.
  PRIVATE ara_compile ara_ipc)

set_source_files_properties(worker/frontend/hash_tables.cpp PROPERTIES
  COMPILE_OPTIONS -fno-access-control SKIP_UNITY_BUILD_INCLUSION ON)

# project: the user's files.
ara_leaf(project/manifest UNITY COLD USES ara_project_paths PRIVATE tomlplusplus::tomlplusplus)  # Reads the .toml files.
ara_leaf(project/model UNITY COLD  # Modules, their sources, flags and libraries.
  USES ara_event_loop ara_manifest ara_protocol PRIVATE ara_json_text)
ara_leaf(project/program UNITY COLD USES ara_model PRIVATE ara_elf)  # The same, from the notes in a built program.
ara_leaf(project/watch UNITY USES ara_model)  # Notices saves.
ara_leaf(project/asset_rules UNITY COLD USES ara_model)  # Runs the commands that build assets.
ara_leaf(project/agent_edits UNITY COLD USES ara_model PRIVATE ara_json_text)  # The actions on files.

# pipeline: from a saved file to a patch.
ara_leaf(pipeline/cache UNITY USES ara_jobs ara_model PRIVATE ara_directives cereal::cereal)  # Compiled files, and PCHs.
ara_leaf(pipeline/impact UNITY USES ara_jobs)  # Follows an edit through the use index to the code that it affects.
ara_leaf(pipeline/plan UNITY  # Picks the level; writes the patch.
  USES ara_impact ara_migration PRIVATE cereal::cereal LLVMDemangle)
target_include_directories(ara_plan SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
ara_leaf(pipeline/workers UNITY COLD  # Starts, limits and ends worker processes.
  USES ara_event_loop ara_jobs ara_manifest PRIVATE ara_trace)
ara_leaf(pipeline/schedule UNITY COLD  # Picks each file's route, and sees a save through to its report.
  USES ara_agent_edits ara_cache ara_plan ara_trace ara_workers)
ara_leaf(pipeline/export UNITY COLD  # `ara export`.
  USES ara_support PRIVATE ara_asset_rules ara_cache ara_json_text ara_plan ara_scene ara_watch ara_workers cereal::cereal)

ara_leaf(programs/server UNITY COLD NAME ara-server PROGRAM ${ARA_LIBEXEC_DIR}  # Connects all of the above.
  PRIVATE ara_asset_rules ara_export ara_program ara_schedule ara_watch)
ara_leaf(programs/cc UNITY COLD NAME ara-cc PROGRAM ${ARA_BIN_DIR}  # Stands in for the compiler in a program's own build.
  PRIVATE ara_elf ara_project_paths)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/ara)
file(CREATE_LINK ${LLVM_INSTALL_PREFIX} ${PROJECT_BINARY_DIR}/lib/ara/llvm SYMBOLIC)
file(CREATE_LINK ara-cc ${PROJECT_BINARY_DIR}/bin/ara-c++ SYMBOLIC)
