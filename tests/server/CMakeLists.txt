ara_add_test(server_test SOURCES project_test.cpp watch_test.cpp LIBRARIES ara_compile ara_test_scratch)
ara_add_test(files_test SOURCES building_test.cpp saving_test.cpp LIBRARIES ara_test_game)
