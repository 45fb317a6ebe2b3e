topicscope_sources(sources cluster diagnosis groups kafka lab messages messages/formats profiles pulsar rates routing tables)
add_library(topicscope-models STATIC ${sources})
topicscope_target(topicscope-models)
topicscope_compile_by_folder(topicscope-models)
# No Qt GUI module here: a model that reaches for a widget fails to build.
target_link_libraries(topicscope-models
    PUBLIC Qt6::Core Qt6::Network Qt6::Qml tl::expected
    PRIVATE RdKafka::rdkafka Qt6::WebSockets Qt6Keychain::Qt6Keychain ${DEFLATE_LIBRARY} ${CSV_LIBRARY}
            PkgConfig::MessageLibraries nlohmann_json::nlohmann_json simdjson::simdjson)
# Without it valijson aborts on a bad schema.
target_compile_definitions(topicscope-models PRIVATE VALIJSON_USE_EXCEPTIONS=1)
target_precompile_headers(topicscope-models PRIVATE ${TOPICSCOPE_CORE_HEADERS})

file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/scenarios/*.json)
qt_add_resources(topicscope-models scenarios PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${scenarios})
