topicscope_layer(workspace USES base net cluster profiles formats kafka pulsar groups rates balance problems history report)
