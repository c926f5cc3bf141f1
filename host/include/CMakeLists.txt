add_library(ara_host_api INTERFACE)
target_include_directories(ara_host_api INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(ara_host_api INTERFACE ara_api)

foreach(header ara/host.hpp ara/detail/embedded_project.hpp ara/detail/shipped_program.hpp)
  configure_file(${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()
