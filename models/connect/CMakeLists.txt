topicscope_layer(connect USES base net cluster profiles)
