topicscope_layer(lab USES base cluster routing profiles formats)
target_link_libraries(topicscope-lab PRIVATE simdjson::simdjson PkgConfig::Compression)

file(GLOB resources CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/resources/scenarios/*.json ${PROJECT_SOURCE_DIR}/resources/java/*.java)
qt_add_resources(topicscope-lab scenarios PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})
