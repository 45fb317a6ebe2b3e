topicscope_layer(diagnosis USES base cluster routing formats lab)
