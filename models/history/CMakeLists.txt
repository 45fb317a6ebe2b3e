topicscope_layer(history USES base cluster rates)
target_link_libraries(topicscope-history PRIVATE PkgConfig::Sqlite)
