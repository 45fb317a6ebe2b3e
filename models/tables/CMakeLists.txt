topicscope_layer(tables USES base cluster profiles formats connect lab messages groups rates diagnosis balance admin problems history query copy report workspace)
