topicscope_sources(cli_sources cli)
add_executable(topicscope-cli ${cli_sources} program.cpp)
topicscope_target(topicscope-cli)
target_link_libraries(topicscope-cli PRIVATE topicscope-models)
target_precompile_headers(topicscope-cli PRIVATE ${TOPICSCOPE_CORE_HEADERS})

# A library, so that the GUI tests drive the very window that the program shows.
add_library(topicscope-window STATIC main_window.cpp main_window.h memory.cpp)
topicscope_target(topicscope-window)
target_link_libraries(topicscope-window PUBLIC topicscope-widgets)
target_precompile_headers(topicscope-window REUSE_FROM topicscope-widgets)

add_executable(topicscope main.cpp program.cpp)
topicscope_target(topicscope)
target_link_libraries(topicscope PRIVATE topicscope-window)
