# What `cmake --install` puts where. The programs find the launcher relative to themselves, so the layout is fixed.
set(here ${CMAKE_CURRENT_LIST_DIR})
set(id org.topicscope.Topicscope)
set(docs share/doc/topicscope)

# The build folder is laid out like an installation.
file(GLOB sandbox_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/packaging/sandbox packaging/sandbox/*)
foreach(file IN LISTS sandbox_files)
    configure_file(packaging/sandbox/${file} share/topicscope/sandbox/${file} COPYONLY)
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK ../share/topicscope/sandbox/topicscope-sandbox ${PROJECT_BINARY_DIR}/bin/topicscope-sandbox SYMBOLIC)

set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(TARGETS topicscope topicscope-cli DESTINATION bin)
install(TARGETS topicscope-askpass topicscope-script DESTINATION libexec/topicscope)
install(FILES ${PROJECT_BINARY_DIR}/bin/topicscope-sandbox DESTINATION bin)
install(DIRECTORY packaging/sandbox DESTINATION share/topicscope PATTERN topicscope-sandbox EXCLUDE)
install(PROGRAMS packaging/sandbox/topicscope-sandbox DESTINATION share/topicscope/sandbox)

install(FILES ${here}/${id}.desktop DESTINATION share/applications)
install(FILES ${here}/${id}.metainfo.xml DESTINATION share/metainfo)
install(FILES resources/icons/topicscope.svg DESTINATION share/icons/hicolor/scalable/apps RENAME ${id}.svg)
foreach(program topicscope topicscope-cli topicscope-sandbox)
    install(FILES ${here}/completion.bash DESTINATION share/bash-completion/completions RENAME ${program})
endforeach()
install(FILES ${here}/completion.zsh DESTINATION share/zsh/vendor-completions RENAME _topicscope)

find_program(HELP2MAN help2man REQUIRED)
add_custom_command(OUTPUT share/man/man1/topicscope.1.gz
    COMMAND ${here}/write_man_pages.sh ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/share/man/man1 ${PROJECT_VERSION}
    DEPENDS topicscope topicscope-cli ${here}/write_man_pages.sh ${here}/common.h2m packaging/sandbox/topicscope-sandbox
    COMMENT "Writing the man pages")
add_custom_target(programs ALL DEPENDS share/man/man1/topicscope.1.gz)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/man DESTINATION share)

install(FILES README.md CONTRIBUTING.md LICENSE ${here}/copyright DESTINATION ${docs})
install(DIRECTORY docs DESTINATION ${docs})
# Code of these is compiled into the programs, so their notices go along.
if(RdKafka_LICENCES)
    install(FILES ${RdKafka_LICENCES} DESTINATION ${docs}/licences RENAME librdkafka)
endif()
foreach(package libexpected-dev libsimdjson-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${docs}/licences RENAME ${package} OPTIONAL)
endforeach()

include(${here}/debian.cmake)
