topicscope_layer(routing USES base)
target_link_libraries(topicscope-routing PRIVATE ${DEFLATE_LIBRARY} PkgConfig::Crypto)
