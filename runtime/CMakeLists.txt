# What the other two trees share, and all that an exported game keeps. No LLVM.

# The headers that modules include.
add_subdirectory(include)

# base: plumbing.
ara_leaf(base/support UNITY PRIVATE PkgConfig::xxhash)  # Files, hashes, clocks and diagnostics.
target_include_directories(ara_support PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
ara_leaf(base/project_paths UNITY USES ara_support)  # Where files are, in a project and in an installation.
ara_leaf(base/elf UNITY COLD USES ara_support)  # Reads built programs, and what ara-cc has left in them.
ara_leaf(base/ipc UNITY USES ara_support)  # Child processes, and messages over their sockets.
ara_leaf(base/event_loop UNITY USES ara_ipc PRIVATE PkgConfig::libuv)  # Timers, pipes and signals.
ara_leaf(base/json_text UNITY USES ara_support nlohmann_json::nlohmann_json)  # Parses and prints JSON.
ara_leaf(base/trace UNITY COLD USES ara_support PRIVATE ara_json_text)  # --trace and --verbose.

# data: the game's types and values, described at run time. No ECS.
ara_leaf(data/schema UNITY USES ara_api ara_support)  # Each kind of data, and its layout in memory.
ara_leaf(data/value UNITY USES ara_schema)  # Reads an object into a Value that no layout is tied to.
ara_leaf(data/migration UNITY USES ara_value)  # Which fields survive a layout change; writes a Value back.
ara_leaf(data/json UNITY USES ara_json_text ara_value)  # Values as JSON.
pkg_check_modules(image_libraries REQUIRED IMPORTED_TARGET GLOBAL libpng libturbojpeg)
find_package(GIF REQUIRED)
ara_leaf(data/images USES ara_support PRIVATE PkgConfig::image_libraries GIF::GIF)  # Decodes image files.
ara_leaf(data/heap_types UNITY USES ara_migration)  # The layout of any C++ type, pointers and all.
ara_leaf(data/blocks UNITY USES ara_heap_types)  # Tracks the memory that module code allocates, and its types.
ara_leaf(data/heap UNITY USES ara_blocks)  # Moves a graph of objects to new layouts.
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
ara_leaf(data/heap_images UNITY USES ara_heap PRIVATE PkgConfig::zstd)  # Copies such a graph, and puts it back.

# The messages between Ara's processes.
ara_leaf(protocol USES ara_heap_types ara_ipc PRIVATE cereal::cereal)

# engine: a game that is written for Ara.
ara_leaf(engine/ecs UNITY USES ara_migration)  # The world: entities, archetypes and queries.
ara_leaf(engine/assets UNITY USES ara_images ara_value ara_project_paths Threads::Threads)  # Loads and decodes files.
ara_leaf(engine/scene UNITY USES ara_assets ara_ecs ara_json)  # Scenes and snapshots.
ara_leaf(engine/game UNITY USES ara_scene)  # Runs systems and behaviours.
ara_leaf(engine/recording COLD USES ara_support PRIVATE ara_json_text)  # A game's input, and its file.
ara_leaf(engine/editing UNITY COLD USES ara_game)  # Edits of the world: undo, and saving them to the scene.
ara_leaf(engine/inspect UNITY COLD USES ara_editing)  # The actions that read and change the world.
