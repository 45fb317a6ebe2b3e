topicscope_layer(balance USES base cluster rates)
