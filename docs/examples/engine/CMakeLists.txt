cmake_minimum_required(VERSION 3.25)
project(Duel CXX)

find_package(Ara REQUIRED)

add_executable(engine main.cpp)
target_include_directories(engine PRIVATE include)
target_compile_definitions(engine PRIVATE STARTING_HEALTH=100)
ara_add_project(engine gameplay)
