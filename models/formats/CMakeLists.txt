topicscope_layer(formats USES base net cluster)
target_link_libraries(topicscope-formats PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson PkgConfig::Crypto PkgConfig::Protobuf)
# Without it valijson aborts on a bad schema.
target_compile_definitions(topicscope-formats PRIVATE VALIJSON_USE_EXCEPTIONS=1)
