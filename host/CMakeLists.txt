# Runs the game and applies patches to it; and the `ara` command. Uses runtime/, and never compiler_server/.
find_package(CLI11 REQUIRED)
# Dear ImGui first, so that a copy outside the system's folders is found before the one inside them.
pkg_check_modules(window_libraries REQUIRED IMPORTED_TARGET GLOBAL imgui sdl2>=2.0.22 stb)

# The headers that an engine includes.
add_subdirectory(include)

# process: what any process needs to take patches. No LLVM, and no ECS.
ara_leaf(process/faults UNITY USES ara_support Threads::Threads)  # Catches crashes and hangs in module code.
ara_leaf(process/image UNITY USES ara_blocks ara_faults)  # The memory that holds module code and its variables.
ara_leaf(process/memory UNITY USES ara_heap)  # Pauses threads, and finds the pointers that others hold.
ara_leaf(process/scrubbing)  # Leaves no pointers in the memory that Ara frees.
# It replaces only the sized operator delete, and calls the process's unsized one.
target_compile_options(ara_scrubbing PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-sized-deallocation>)
ara_leaf(process/patching UNITY USES ara_image ara_memory ara_protocol ara_trace)  # Receives and commits patches.
ara_leaf(process/stepping UNITY USES ara_json_text ara_protocol)  # `step` and `eval`, for a game or a program.

# Binds a patch's names, and has its objects linked into that memory. Of LLVM it has only the demangler.
ara_leaf(linker UNITY USES ara_patching PRIVATE ara_elf ara_ipc ara_project_paths cereal::cereal LLVMDemangle ${CMAKE_DL_LIBS})
ara_leaf(link_server UNITY COLD NAME ara-linker PROGRAM ${ARA_LIBEXEC_DIR}  # Links them outside the game, with ORC's JITLink.
  PRIVATE ara_api ara_ipc cereal::cereal LLVM)
foreach(target ara_linker ara-linker)
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
endforeach()
add_dependencies(ara_linker ara-linker)

# What `ara run` loads into a program that has its own main().
find_library(ARA_ZYDIS_LIBRARY Zydis REQUIRED)
ara_leaf(agent SHARED UNITY PRIVATE ara_elf ara_ipc ara_json_text ara_linker ara_project_paths ara_scrubbing ara_stepping
  ${ARA_ZYDIS_LIBRARY})
target_link_options(ara_agent PRIVATE LINKER:-z,defs LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/agent/exports.map)
set_target_properties(ara_agent PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${ARA_LIB_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/agent/exports.map)

# game: the three ways to run a game that is written for Ara, and what they share.
ara_leaf(game/window UNITY USES ara_api ara_support PRIVATE PkgConfig::window_libraries)  # Drawing and input.
ara_leaf(game/loop USES ara_game ara_window)  # Paces ticks and frames.
ara_leaf(game/replay UNITY  # Records a Game, rewinds it and replays it.
  USES ara_heap_images ara_inspect ara_patching ara_recording)
ara_leaf(game/driver UNITY COLD  # Ticks a Game that takes patches, and serves its actions.
  USES ara_linker ara_replay ara_stepping)
ara_leaf(game/overlay UNITY COLD  # Notices and the inspector, drawn over the game.
  USES ara_inspect ara_window PRIVATE PkgConfig::window_libraries)
ara_leaf(game/events USES ara_host_api ara_support)  # Reports, as <ara/host.hpp> gives them to an engine.

ara_leaf(game/player SHARED UNITY COLD PRIVATE ara_driver ara_loop ara_overlay ara_scrubbing)  # For `ara play`.
ara_leaf(game/launcher NAME ara-player PROGRAM ${ARA_LIBEXEC_DIR} PRIVATE ${CMAKE_DL_LIBS})  # Loads the player.
# The C++ runtime is the program's, so that the game's libraries find it.
target_link_options(ara-player PRIVATE LINKER:--no-as-needed LINKER:--export-dynamic-symbol=pthread_*,--export-dynamic-symbol=thrd_*
  LINKER:--export-dynamic-symbol=free,--export-dynamic-symbol=realloc)
add_dependencies(ara-player ara_player)

# For an engine. Shared, so that it links one file and needs none of Ara's own dependencies to build.
ara_leaf(game/embed NAME ara_host SHARED UNITY COLD USES ara_host_api PRIVATE ara_driver ara_events ara_scrubbing)

foreach(library ara_player ara_host)
  target_link_options(${library} PRIVATE
    LINKER:-z,nodelete LINKER:-z,defs LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(${library} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${ARA_LIB_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endforeach()
# Modules call these by name, so all of each must be linked in.
foreach(leaf value ecs assets game)
  set_target_properties(ara_player ara_host PROPERTIES LINK_LIBRARY_OVERRIDE_ara_${leaf} WHOLE_ARCHIVE)
endforeach()

# For `ara export`: one archive with all that a program with no JIT needs of Ara. A linker takes only the
# members in use, so an engine gets neither main() nor the window.
ara_leaf(game/shipped COLD NAME ara_ship USES ara_host_api PRIVATE cereal::cereal CLI11::CLI11)
foreach(leaf support project_paths json_text schema value migration json images ecs assets scene game window loop events)
  target_sources(ara_ship PRIVATE $<TARGET_OBJECTS:ara_${leaf}>)
endforeach()
target_include_directories(ara_ship PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(ara_ship PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${ARA_LIB_DIR})
# What the archive needs in turn. Only SDL is left for the player's machine to provide.
list(TRANSFORM window_libraries_LIBRARY_DIRS REPLACE ".+" "-L\"\\0\" " OUTPUT_VARIABLE folders)
list(JOIN folders "" folders)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/ara/ship.rsp CONTENT
  "${folders}-Wl,--push-state,-Bstatic -limgui -lstb -lxxhash -lpng -lz -lturbojpeg -lgif -Wl,-Bdynamic,--as-needed -lSDL2 -Wl,--pop-state -pthread\n")

# tool: the `ara` command.
ara_leaf(tool/control UNITY COLD USES ara_event_loop ara_json_text ara_project_paths)  # The control socket.
target_compile_definitions(ara_control PUBLIC ARA_VERSION="${PROJECT_VERSION}")
ara_leaf(tool/supervisor UNITY COLD  # `ara play`: runs the compile server and the player, and passes on actions.
  USES ara_control ara_protocol ara_trace PRIVATE ara_elf cereal::cereal spdlog::spdlog)
ara_leaf(tool/mcp UNITY COLD USES ara_control PRIVATE cereal::cereal Threads::Threads)  # `ara mcp`, for AI agents.
ara_leaf(tool/cli UNITY COLD NAME ara PROGRAM ${ARA_BIN_DIR}  # Parses the command line.
  PRIVATE ara_mcp ara_recording ara_supervisor CLI11::CLI11 fmt::fmt)

# find_package, FetchContent, `cmake --install` and the Debian package.
add_subdirectory(package)
