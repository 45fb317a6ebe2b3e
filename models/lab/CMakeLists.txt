topicscope_layer(lab USES base cluster routing)
target_link_libraries(topicscope-lab PUBLIC Qt6::Qml)

file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/scenarios/*.json)
qt_add_resources(topicscope-lab scenarios PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${scenarios})
