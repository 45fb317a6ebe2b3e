# The layers of models/. What each folder declares is also written to layers.txt, which ./dev lint checks includes against.

set(TOPICSCOPE_LAYERS_FILE ${PROJECT_BINARY_DIR}/layers.txt)
file(WRITE ${TOPICSCOPE_LAYERS_FILE} "")

# Adds folders that may use the rows added so far, but not each other.
function(topicscope_row)
    foreach(folder IN LISTS ARGN)
        add_subdirectory(${folder})
    endforeach()
    set_property(GLOBAL APPEND PROPERTY TOPICSCOPE_LOWER_LAYERS ${ARGN})
endfunction()

# Links the target to the named folders of models/, and lets the current folder include their headers.
function(topicscope_uses target)
    get_property(lower GLOBAL PROPERTY TOPICSCOPE_LOWER_LAYERS)
    file(RELATIVE_PATH user ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    file(APPEND ${TOPICSCOPE_LAYERS_FILE} "${user} ${user}\n")
    foreach(folder IN LISTS ARGN)
        if(NOT folder IN_LIST lower)
            message(FATAL_ERROR "${user} may not use models/${folder}, which is not in a row below it.")
        endif()
        target_link_libraries(${target} PUBLIC topicscope-${folder})
        file(APPEND ${TOPICSCOPE_LAYERS_FILE} "${user} models/${folder}\n")
    endforeach()
endfunction()

# Makes the current folder the library topicscope-NAME. No layer links a Qt GUI module, so none can reach for a widget.
function(topicscope_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;SUBFOLDERS")
    set(target topicscope-${name})
    list(TRANSFORM layer_SUBFOLDERS PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    topicscope_sources(sources ${CMAKE_CURRENT_SOURCE_DIR} ${layer_SUBFOLDERS})
    add_library(${target} STATIC ${sources})
    topicscope_target(${target})
    topicscope_compile_by_folder(${target})
    topicscope_uses(${target} ${layer_USES})
    if(name STREQUAL "base")
        target_precompile_headers(${target} PRIVATE ${TOPICSCOPE_CORE_HEADERS})
    else()
        target_precompile_headers(${target} REUSE_FROM topicscope-base)
    endif()
endfunction()
