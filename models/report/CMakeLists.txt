topicscope_layer(report USES base cluster groups rates diagnosis problems history)
