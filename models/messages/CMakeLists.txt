topicscope_layer(messages USES base cluster routing formats)
target_link_libraries(topicscope-messages PRIVATE simdjson::simdjson PkgConfig::Re2)
