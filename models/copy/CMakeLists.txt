topicscope_layer(copy USES base cluster routing formats messages)
