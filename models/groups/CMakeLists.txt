topicscope_layer(groups USES base cluster)
