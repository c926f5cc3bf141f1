add_subdirectory(support)
add_subdirectory(messages)
add_subdirectory(loop)
add_subdirectory(trace)
add_subdirectory(include)

# Everything that a shipped game keeps.
set(sources
  assets/decoder.cpp assets/files.cpp assets/kinds.cpp assets/library.cpp
  ecs/column.cpp ecs/cursor.cpp ecs/edits.cpp ecs/kind.cpp ecs/live_world.cpp ecs/store.cpp ecs/world_api.cpp
  game/actions.cpp game/held_assets.cpp game/behaviours.cpp game/caller.cpp game/commands.cpp
  game/describe.cpp game/game.cpp game/held_input.cpp game/live_scene.cpp game/program.cpp
  game/recording_canvas.cpp game/simulation.cpp
  json/document.cpp json/read_value.cpp json/types.cpp json/write_value.cpp
  migration/assign.cpp migration/plan.cpp migration/store_swap.cpp
  reflection/asset_paths.cpp reflection/capture.cpp reflection/layout.cpp reflection/names.cpp
  reflection/object.cpp reflection/value.cpp
  scene/apply.cpp scene/format.cpp scene/read_snapshot.cpp scene/saved_world.cpp scene/scene.cpp
  scene/write_snapshot.cpp)

add_library(ara_runtime STATIC ${sources})
target_link_libraries(ara_runtime PUBLIC ara_api ara_support Threads::Threads
                                  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# The files are small and share their heavy includes, so a few large batches compile several times faster.
# That also puts the whole module API in the object that holds Game, so the linker cannot leave it out.
set_target_properties(ara_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  if(source MATCHES "(^|/)(json/[a-z_]+|actions|commands|describe|format|scene|[a-z]+_snapshot)\\.cpp$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP json)
  elseif(NOT source MATCHES "^assets/kinds\\.cpp$")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP world)
  endif()
endforeach()
