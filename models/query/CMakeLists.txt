topicscope_layer(query USES base cluster formats messages)
target_link_libraries(topicscope-query PRIVATE PkgConfig::Sqlite PkgConfig::Re2)
