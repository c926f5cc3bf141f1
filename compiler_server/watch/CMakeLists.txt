add_library(ara_watch STATIC edit_queue.cpp inotify.cpp watcher.cpp)
target_link_libraries(ara_watch PUBLIC ara_project)
