topicscope_layer(workspace USES base net cluster profiles formats kafka pulsar connect groups rates balance problems history report)
