topicscope_layer(pulsar USES base net cluster profiles)
target_link_libraries(topicscope-pulsar PRIVATE Qt6::WebSockets PkgConfig::Protobuf)
