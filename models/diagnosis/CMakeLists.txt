topicscope_layer(diagnosis USES base cluster routing lab)
