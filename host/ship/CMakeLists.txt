find_package(CLI11 REQUIRED)

# One archive with all that a program with no JIT needs of Ara. A linker takes only the members in use, so
# an engine gets neither main() nor the window.
set(merged ara_host_events ara_runtime ara_support ara_window)
list(TRANSFORM merged REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE merged_objects)
add_library(ara_ship STATIC main.cpp shipped_game.cpp shipped_host.cpp ${merged_objects})
target_include_directories(ara_ship PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(ara_ship PUBLIC ara_host_api PRIVATE cereal::cereal CLI11::CLI11)
set_target_properties(ara_ship PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${ARA_LIB_DIR})

# What the archive needs in turn. Only SDL is left for the player's machine to provide.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lib/ara/ship.rsp CONTENT
  "-Wl,--push-state,-Bstatic -limgui -lstb -lxxhash -Wl,-Bdynamic,--as-needed -lSDL2 -Wl,--pop-state -pthread\n")
