topicscope_layer(rates USES base cluster)
