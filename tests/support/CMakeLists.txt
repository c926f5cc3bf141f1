add_library(ara_test_main STATIC main.cpp)
target_compile_options(ara_test_main PUBLIC -O0)
target_link_libraries(ara_test_main PUBLIC ara_support Catch2::Catch2)
