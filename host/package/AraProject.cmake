# ara_add_project(TARGET FOLDER) gives an executable the modules of the project in FOLDER. They are compiled
# with the target's include folders and definitions, and can call its functions. See docs/guide/embedding.md.
option(ARA_LIVE "Reload modules while the engine runs. OFF compiles them into it" ON)

function(ara_add_project target folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE OUTPUT_VARIABLE root)
  if(NOT EXISTS "${root}/ara.project.toml")
    message(FATAL_ERROR "ara_add_project: there is no ara.project.toml in ${root}")
  endif()
  set(includes "$<REMOVE_DUPLICATES:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>>")
  set(defines "$<REMOVE_DUPLICATES:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>>")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/${target}_ara")

  target_compile_features(${target} PRIVATE cxx_std_20)
  if(TARGET ara_programs)  # Ara is part of this build.
    add_dependencies(${target} ara_programs)
  endif()
  if(ARA_LIVE)
    _ara_load_live()
  else()
    _ara_compile_in()
  endif()
endfunction()

# A generator expression with `before` and `after` around each item of a list, and `between` them.
function(_ara_wrap_items output items before after between)
  set(${output} "$<$<BOOL:${items}>:${before}$<JOIN:${items},${after}${between}${before}>${after}>" PARENT_SCOPE)
endfunction()

# These two read ara_add_project's variables.

function(_ara_load_live)
  _ara_wrap_items(includes "${includes}" "R\"ara(" ")ara\"" "$<COMMA> ")
  _ara_wrap_items(defines "${defines}" "R\"ara(" ")ara\"" "$<COMMA> ")
  set(source "${generated}/project$<CONFIG>.cpp")
  file(GENERATE OUTPUT "${source}" CONTENT
"// Written by ara_add_project.
#include <ara/detail/embedded_project.hpp>

// Before any ara::Host that is a global.
[[gnu::init_priority(101)]] static const ara::detail::ProjectRegistration registration(
    {R\"ara(${folder})ara\", R\"ara(${root})ara\", {${includes}}, {${defines}}});
" CONDITION "$<COMPILE_LANGUAGE:CXX>")
  target_sources(${target} PRIVATE "${source}")
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Ara::host)
  set_target_properties(${target} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

function(_ara_compile_in)
  _ara_wrap_items(includes "${includes}" "--include=" "" "$<SEMICOLON>")
  _ara_wrap_items(defines "${defines}" "--define=" "" "$<SEMICOLON>")
  set(object "${generated}/modules.o")
  file(MAKE_DIRECTORY "${generated}")
  # It runs at every build: only Ara knows which files the modules read.
  add_custom_target(${target}_ara_modules
    COMMAND Ara::ara export "${root}" --object -o "${object}" "${includes}" "${defines}"
    BYPRODUCTS "${object}" "${object}.rsp"
    COMMENT "Compiling the modules in ${folder}"
    COMMAND_EXPAND_LISTS VERBATIM)
  if(TARGET ara_programs)
    add_dependencies(${target}_ara_modules ara_programs)
  endif()
  add_dependencies(${target} ${target}_ara_modules)
  target_sources(${target} PRIVATE "${object}")
  get_property(prefix GLOBAL PROPERTY ARA_PREFIX)
  # CMake passes an item that begins with a dash on as it is, in its place among the libraries.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES
    Ara::ship "-pthread \"@${object}.rsp\" \"@${prefix}/lib/ara/ship.rsp\"")
endfunction()
