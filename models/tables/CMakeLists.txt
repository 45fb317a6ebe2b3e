topicscope_layer(tables USES base cluster profiles formats lab messages groups rates diagnosis balance problems history query copy report workspace)
