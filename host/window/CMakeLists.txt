pkg_check_modules(window_libraries REQUIRED IMPORTED_TARGET GLOBAL sdl2>=2.0.22 imgui stb)

# What an exported game keeps.
add_library(ara_window STATIC meshes.cpp painter.cpp screenshot.cpp window.cpp)
target_link_libraries(ara_window PUBLIC ara_api ara_support PRIVATE PkgConfig::window_libraries)

add_library(ara_overlay STATIC overlay/gui.cpp overlay/inspector.cpp overlay/notices.cpp overlay/overlay.cpp
                               overlay/timeline.cpp)
target_link_libraries(ara_overlay PUBLIC ara_window ara_runtime PRIVATE PkgConfig::window_libraries nlohmann_json::nlohmann_json)
