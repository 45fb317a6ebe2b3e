# What both programs share: their options, exit codes and signals.
add_library(topicscope-program STATIC connection_arguments.cpp options.cpp program.cpp)
topicscope_target(topicscope-program)
# Not the back ends: the programs know a cluster only through its interfaces.
topicscope_uses(topicscope-program
    base net cluster routing profiles formats connect lab messages groups rates diagnosis balance admin problems history query copy report workspace tables)
target_link_libraries(topicscope-program PRIVATE CLI11::CLI11)
target_precompile_headers(topicscope-program REUSE_FROM topicscope-base)
file(APPEND ${TOPICSCOPE_LAYERS_FILE} "app widgets\n")

topicscope_sources(script_sources script)
add_executable(topicscope-script ${script_sources})
topicscope_target(topicscope-script)
target_link_libraries(topicscope-script PRIVATE topicscope-lab Qt6::Qml)
set_target_properties(topicscope-script PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/topicscope)

add_executable(topicscope-askpass askpass/main.cpp)
topicscope_target(topicscope-askpass)
target_link_libraries(topicscope-askpass PRIVATE Qt6::Network)
set_target_properties(topicscope-askpass PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/topicscope)

topicscope_sources(cli_sources cli)
add_executable(topicscope-cli ${cli_sources})
topicscope_target(topicscope-cli)
target_link_libraries(topicscope-cli PRIVATE topicscope-program)
target_precompile_headers(topicscope-cli PRIVATE ${TOPICSCOPE_CORE_HEADERS})

# A library, so that the GUI tests drive the very window that the program shows.
add_library(topicscope-window STATIC main_window.cpp main_window.h memory.cpp)
topicscope_target(topicscope-window)
target_link_libraries(topicscope-window PUBLIC topicscope-widgets)
target_precompile_headers(topicscope-window REUSE_FROM topicscope-widgets)

add_executable(topicscope main.cpp)
topicscope_target(topicscope)
target_link_libraries(topicscope PRIVATE topicscope-window topicscope-program)

add_dependencies(topicscope topicscope-askpass topicscope-script)
add_dependencies(topicscope-cli topicscope-script)
