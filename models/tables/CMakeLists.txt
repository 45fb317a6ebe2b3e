topicscope_layer(tables USES base cluster formats lab messages groups rates diagnosis workspace)
