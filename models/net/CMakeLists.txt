topicscope_layer(net USES base SUBFOLDERS logins routes)
target_link_libraries(topicscope-net PUBLIC Qt6::Network PRIVATE Qt6::WebSockets PkgConfig::Curl PkgConfig::Ssl PkgConfig::Crypto
    PkgConfig::Kerberos)
