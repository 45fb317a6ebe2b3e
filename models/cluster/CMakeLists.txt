topicscope_layer(cluster USES base net)
