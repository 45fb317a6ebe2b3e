topicscope_layer(formats USES base net cluster)
target_link_libraries(topicscope-formats PRIVATE
    simdjson::simdjson PkgConfig::Crypto PkgConfig::Protobuf PkgConfig::Re2 PkgConfig::Compression)
