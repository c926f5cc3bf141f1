add_subdirectory(support)
add_subdirectory(messages)
add_subdirectory(loop)
add_subdirectory(include)
