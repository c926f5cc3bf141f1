add_subdirectory(unit)

add_subdirectory(project)
add_subdirectory(watch)
add_subdirectory(assets)
add_subdirectory(compile)
add_subdirectory(ship)
add_subdirectory(server)
