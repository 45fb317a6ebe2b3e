topicscope_layer(problems USES base cluster connect groups rates balance)
