topicscope_layer(profiles USES base net)
target_link_libraries(topicscope-profiles PRIVATE Qt6Keychain::Qt6Keychain PkgConfig::Crypto)
