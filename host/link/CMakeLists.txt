add_library(ara_link STATIC
  code_space.cpp debugger.cpp destructors.cpp linker.cpp loader.cpp machine_code.cpp native_symbols.cpp
  object_linker.cpp perf_map.cpp staging.cpp swaps.cpp symbol_table.cpp symbolizer.cpp thread_storage.cpp)
target_include_directories(ara_link SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(ara_link PUBLIC ara_guard ara_support ara_trace PRIVATE LLVM ${CMAKE_DL_LIBS})
