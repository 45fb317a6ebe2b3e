topicscope_layer(admin USES base cluster groups)
