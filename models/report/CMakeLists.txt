topicscope_layer(report USES base cluster formats groups rates diagnosis problems history)
