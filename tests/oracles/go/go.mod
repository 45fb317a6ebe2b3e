module topicscope/oracle

go 1.26.8

require (
	github.com/IBM/sarama v1.62.0
	github.com/apache/pulsar-client-go v0.20.0
	github.com/segmentio/kafka-go v0.4.51
	github.com/twmb/franz-go v1.22.3
)
