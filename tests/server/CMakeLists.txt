ara_add_test(server_tests SOURCES project_test.cpp watch_test.cpp LIBRARIES ara_compile ara_test_scratch)
ara_add_test(files_tests SOURCES building_test.cpp saving_test.cpp LIBRARIES ara_test_game)
