topicscope_layer(kafka USES base net cluster profiles SUBFOLDERS wire)
target_link_libraries(topicscope-kafka PRIVATE RdKafka::rdkafka PkgConfig::Crypto PkgConfig::WireNeeds)
