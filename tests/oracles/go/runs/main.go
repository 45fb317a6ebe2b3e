// Sends keyless records with franz-go, sarama and Pulsar's Go client. ../../runs/record.py describes the input.
package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/IBM/sarama"
	"github.com/apache/pulsar-client-go/pulsar"
	"github.com/apache/pulsar-client-go/pulsar/log"
	"github.com/twmb/franz-go/pkg/kgo"
)

type run struct {
	id, codec                         string
	batchBytes, lingerMs, rate, count int
}

// A sender hands one record over, and stores its partition once that is known.
type sender func(value []byte, partition *int32)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func franzGo(address, topic string, planned run) (sender, func()) {
	client := must(kgo.NewClient(kgo.SeedBrokers(strings.Split(address, ",")...), kgo.DefaultProduceTopic(topic),
		kgo.ProducerBatchMaxBytes(int32(planned.batchBytes)),
		kgo.ProducerLinger(time.Duration(planned.lingerMs)*time.Millisecond)))
	return func(value []byte, partition *int32) {
			client.Produce(context.Background(), &kgo.Record{Value: value}, func(sent *kgo.Record, err error) {
				*partition = must(sent.Partition, err)
			})
		}, func() {
			must(0, client.Flush(context.Background()))
			client.Close()
		}
}

func saramaClient(address, topic string) (sender, func()) {
	producer := must(sarama.NewSyncProducer(strings.Split(address, ","), nil))
	return func(value []byte, partition *int32) {
		sent, _, err := producer.SendMessage(&sarama.ProducerMessage{Topic: topic, Value: sarama.ByteEncoder(value)})
		*partition = must(sent, err)
	}, func() { must(0, producer.Close()) }
}

func pulsarGo(address, topic string, planned run) (sender, func()) {
	client := must(pulsar.NewClient(pulsar.ClientOptions{URL: address, Logger: log.DefaultNopLogger()}))
	producer := must(client.CreateProducer(pulsar.ProducerOptions{Topic: topic,
		DisableBatching: strings.HasSuffix(planned.id, "unbatched"), BatchingMaxSize: uint(planned.batchBytes),
		BatchingMaxPublishDelay: time.Duration(planned.lingerMs) * time.Millisecond}))
	return func(value []byte, partition *int32) {
			producer.SendAsync(context.Background(), &pulsar.ProducerMessage{Payload: value},
				func(sent pulsar.MessageID, _ *pulsar.ProducerMessage, err error) {
					*partition = must(sent, err).PartitionIdx()
				})
		}, func() {
			must(0, producer.FlushWithCtx(context.Background()))
			client.Close()
		}
}

func main() {
	address, topic := os.Args[1], os.Args[2]
	values := bytes.Split(bytes.TrimSpace(must(os.ReadFile(os.Args[3]))), []byte("\n"))
	var versions []string
	build, _ := debug.ReadBuildInfo()
	for _, module := range build.Deps {
		name := module.Path[strings.LastIndex(module.Path, "/")+1:]
		if slices.Contains([]string{"franz-go", "sarama", "pulsar-client-go"}, name) {
			versions = append(versions, name+" "+module.Version)
		}
	}
	fmt.Println(strings.Join(versions, ", "))
	for {
		var planned run
		if _, err := fmt.Scan(&planned.id, &planned.batchBytes, &planned.lingerMs, &planned.codec, &planned.rate, &planned.count); err != nil {
			return
		}
		var send sender
		var finish func()
		switch planned.id {
		case "franz-go":
			send, finish = franzGo(address, topic, planned)
		case "sarama":
			send, finish = saramaClient(address, topic)
		default:
			send, finish = pulsarGo(address, topic, planned)
		}
		partitions := slices.Repeat([]int32{-1}, planned.count)
		start := time.Now()
		for i := range partitions {
			time.Sleep(time.Until(start.Add(time.Duration(i) * time.Second / time.Duration(planned.rate))))
			send(values[i%len(values)], &partitions[i])
		}
		finish()
		fmt.Println(strings.Trim(fmt.Sprint(partitions), "[]"))
	}
}
