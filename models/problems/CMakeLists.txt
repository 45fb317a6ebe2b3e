topicscope_layer(problems USES base cluster groups rates balance)
