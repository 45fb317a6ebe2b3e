find_package(Qt6 REQUIRED COMPONENTS Test)

# Unoptimised, the tests compile in half the time. What they test is in the optimised libraries.
add_compile_options(-O0)

set(launcher ${PROJECT_BINARY_DIR}/share/topicscope/sandbox/topicscope-sandbox)
set(sandbox ${PROJECT_BINARY_DIR}/test-sandbox)

topicscope_sources(support_sources support)
add_library(test-support STATIC ${support_sources})
topicscope_target(test-support)
target_link_libraries(test-support PUBLIC topicscope-tables Qt6::Test RdKafka::rdkafka PkgConfig::WireNeeds)
target_compile_definitions(test-support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}" LAUNCHER="${launcher}" TEST_SANDBOX="${sandbox}")
target_precompile_headers(test-support PRIVATE ${TOPICSCOPE_CORE_HEADERS} <QTest>)

add_library(gui-support STATIC gui/tour.cpp gui/window_driver.cpp)
topicscope_target(gui-support)
target_link_libraries(gui-support PUBLIC test-support topicscope-window)
target_precompile_headers(gui-support PRIVATE ${TOPICSCOPE_CORE_HEADERS} ${TOPICSCOPE_WIDGET_HEADERS} <QTest>)

# The tests start hundreds of short-lived brokers and tools, and most of their time goes into starting.
set(quick_java
    "TOPICSCOPE_SANDBOX_JAVA_OPTIONS=-XX:SharedArchiveFile=${PROJECT_BINARY_DIR}/kafka-classes.jsa -XX:+UseSerialGC -XX:TieredStopAtLevel=1")

# The brokers belong to CTest's process, so they stop with it however it ends.
add_test(NAME start-brokers COMMAND sh -c "exec \"$0\" --dir \"$1\" start --owner $PPID" ${launcher} ${sandbox})
add_test(NAME stop-brokers COMMAND ${launcher} --dir ${sandbox} stop)
set_tests_properties(start-brokers PROPERTIES FIXTURES_SETUP brokers PROCESSORS 2 ENVIRONMENT ${quick_java})
set_tests_properties(stop-brokers PROPERTIES FIXTURES_CLEANUP brokers)

# Each FOLDER/NAME_test.cpp becomes the test FOLDER-NAME, and the target FOLDER-tests builds them all.
function(topicscope_tests folder support)
    add_custom_target(${folder}-tests)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    foreach(file IN LISTS files)
        get_filename_component(name ${file} NAME_WE)
        string(REGEX REPLACE "(.*)_test" "${folder}-\\1" name ${name})
        add_executable(${name} ${file})
        topicscope_target(${name})
        add_dependencies(${folder}-tests ${name})
        target_link_libraries(${name} PRIVATE ${support})
        target_precompile_headers(${name} REUSE_FROM ${support})
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
        add_test(NAME ${name} COMMAND ${name})
        # No test may see the user's own connections, settings, keychain or sandbox.
        set(home ${CMAKE_CURRENT_BINARY_DIR}/home/${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 400 ENVIRONMENT
            "QT_QPA_PLATFORM=offscreen;LC_ALL=C.UTF-8;XDG_CONFIG_HOME=${home};XDG_STATE_HOME=${home};DBUS_SESSION_BUS_ADDRESS=disabled:;TOPICSCOPE_SANDBOX_DIR=${home}/sandbox")
        # A stack of each of a hundred threads would bury the failure's message.
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT ${quick_java} QTEST_DISABLE_STACK_DUMP=1)
        # These are small or mostly wait, so two run at a time. The others need both of the preset's slots.
        if(NOT name MATCHES "^unit|cluster-(moves|problems|faults|logins|routes|versions|distant|mock_faults|workbench|admin|group_types)|gui-(restarts|balance|workspace|navigation|problems|routes|admin)|pulsar-policies")
            set_tests_properties(${name} PROPERTIES PROCESSORS 2)
        endif()
        # The others need no broker, or start their own.
        if(NOT name MATCHES "^unit|pulsar|mock_faults|released_cli|gui-workspace|gui-navigation|wire_spec|whole_reads|java_values|console_tools|old_kafka|gui-restarts|cluster-moves|gui-balance|gui-another_key|problems|logins|routes|versions|distant|workbench|admin|group_types|read_only|permissions")
            set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED brokers RESOURCE_LOCK brokers)
        endif()
    endforeach()
endfunction()

topicscope_tests(unit test-support)
topicscope_tests(cluster test-support)
topicscope_tests(pulsar test-support)
topicscope_tests(gui gui-support)
# They wait for several brokers to start again, one after another.
set_tests_properties(gui-restarts cluster-moves cluster-problems PROPERTIES TIMEOUT 900)

topicscope_sources(bench_sources bench)
add_executable(bench EXCLUDE_FROM_ALL ${bench_sources})
add_executable(screenshots EXCLUDE_FROM_ALL screenshots/crowded_tour.cpp screenshots/main.cpp screenshots/side_tours.cpp)
foreach(program bench screenshots)
    topicscope_target(${program})
    target_link_libraries(${program} PRIVATE gui-support)
endforeach()
# Some of its peers are loops in its own code.
target_compile_options(bench PRIVATE -O2)
target_precompile_headers(bench PRIVATE ${TOPICSCOPE_CORE_HEADERS} <QTest>)
target_precompile_headers(screenshots REUSE_FROM gui-support)
add_executable(empty-window EXCLUDE_FROM_ALL bench/launch/empty_window.cpp)
add_library(paint-probe MODULE EXCLUDE_FROM_ALL bench/launch/paint_probe.cpp)
foreach(helper empty-window paint-probe)
    topicscope_target(${helper})
    target_link_libraries(${helper} PRIVATE Qt6::Widgets)
    add_dependencies(bench ${helper})
endforeach()
set_target_properties(bench screenshots empty-window PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Every build compiles the fuzz targets, so that they keep up with the parsers. Only Clang can link them.
add_library(fuzz-targets OBJECT fuzz/targets.cpp)
topicscope_target(fuzz-targets)
target_link_libraries(fuzz-targets PUBLIC topicscope-tables)
target_compile_definitions(fuzz-targets PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_executable(fuzz EXCLUDE_FROM_ALL)
target_link_libraries(fuzz PRIVATE fuzz-targets -fsanitize=fuzzer)

add_executable(librdkafka-oracle EXCLUDE_FROM_ALL oracles/librdkafka_oracle.cpp)
topicscope_target(librdkafka-oracle)
target_link_libraries(librdkafka-oracle PRIVATE Qt6::Core RdKafka::rdkafka)
set_target_properties(librdkafka-oracle PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
