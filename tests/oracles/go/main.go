// Asks sarama, kafka-go, franz-go and Pulsar's Go client. The output format is in ../README.md.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"os"
	"runtime/debug"
	"strings"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/IBM/sarama"
	"github.com/apache/pulsar-client-go/pulsar"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kgo"
)

// The client picks its hash through this private function, and exports neither hash.
//
//go:linkname pulsarHash github.com/apache/pulsar-client-go/pulsar.getHashingFunction
func pulsarHash(pulsar.HashingScheme) func(string) uint32

// A producer is one fresh partitioner for a topic of that many partitions.
type producer func(count int) func(key []byte) int

func viaSarama(constructor sarama.PartitionerConstructor) producer {
	return func(count int) func([]byte) int {
		partitioner := constructor("t")
		return func(key []byte) int {
			message := &sarama.ProducerMessage{}
			if key != nil {
				message.Key = sarama.ByteEncoder(key)
			}
			partition, err := partitioner.Partition(message, int32(count))
			if err != nil {
				panic(err)
			}
			return int(partition)
		}
	}
}

func upTo(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func viaKafkaGo(create func() kafkago.Balancer) producer {
	return func(count int) func([]byte) int {
		balancer, partitions := create(), upTo(count)
		return func(key []byte) int { return balancer.Balance(kafkago.Message{Key: key}, partitions...) }
	}
}

type noBacklog struct{ left int }

func (b *noBacklog) Next() (int, int64) { b.left--; return b.left, 0 }
func (b *noBacklog) Rem() int           { return b.left }

func viaFranz(hasher kgo.PartitionerHasher) producer {
	return func(count int) func([]byte) int {
		partitioner := kgo.UniformBytesPartitioner(64<<10, true, true, hasher).ForTopic("t").(kgo.TopicBackupPartitioner)
		return func(key []byte) int {
			return partitioner.PartitionByBackup(&kgo.Record{Key: key}, count, &noBacklog{count})
		}
	}
}

func viaPulsar(scheme pulsar.HashingScheme, unbatched bool) producer {
	return func(count int) func([]byte) int {
		router := pulsar.NewDefaultRouter(pulsarHash(scheme), 1000, 128<<10, 10*time.Millisecond, unbatched)
		return func(key []byte) int { return router(&pulsar.ProducerMessage{Key: string(key)}, uint32(count)) }
	}
}

type partitionCount uint32

func (c partitionCount) NumPartitions() uint32 { return uint32(c) }

func viaPulsarSingle(count int) func([]byte) int {
	router := pulsar.NewSinglePartitionRouter()
	return func(key []byte) int { return router(&pulsar.ProducerMessage{Key: string(key)}, partitionCount(count)) }
}

func fnv1a(key []byte) uint32 {
	hash := fnv.New32a()
	hash.Write(key)
	return hash.Sum32()
}

// Fresh producers expose a random or sticky choice, and repeated calls a round robin.
func answer(start producer, key []byte, count int) string {
	first := start(count)(key)
	for range 12 {
		route := start(count)
		if route(key) != first || route(key) != first {
			return "*"
		}
	}
	return fmt.Sprint(first)
}

func printLine(kind, id string, parameters any, length int, answer func(int) any) {
	answers := make([]string, length)
	for i := range answers {
		answers[i] = fmt.Sprint(answer(i))
	}
	fmt.Printf("%s\t%s\t%v\t%s\n", kind, id, parameters, strings.Join(answers, " "))
}

func printRange(partitionCount, memberCount int) {
	var members []kafkago.GroupMember
	for member := range memberCount {
		members = append(members, kafkago.GroupMember{ID: fmt.Sprint(member), Topics: []string{"t"}})
	}
	var partitions []kafkago.Partition
	for id := range partitionCount {
		partitions = append(partitions, kafkago.Partition{Topic: "t", ID: id})
	}
	owners := map[int]string{}
	for member, topics := range (kafkago.RangeGroupBalancer{}).AssignGroups(members, partitions) {
		for _, partition := range topics["t"] {
			owners[partition] = member
		}
	}
	printLine("readers", "range-kafka-go", fmt.Sprint(memberCount, " t"), partitionCount, func(p int) any { return owners[p] })
}

func main() {
	build, _ := debug.ReadBuildInfo()
	for _, module := range build.Deps {
		for _, name := range []string{"sarama", "kafka-go", "franz-go", "pulsar-client-go"} {
			if strings.HasSuffix(module.Path, "/"+name) {
				fmt.Println("#", name, module.Version)
			}
		}
	}
	var keys [][]byte
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var key []byte
		if lines.Text() != "null" {
			decoded, err := hex.DecodeString(lines.Text())
			if err != nil {
				panic(err)
			}
			key = append([]byte{}, decoded...)
		}
		keys = append(keys, key)
	}

	for _, rule := range []struct {
		id    string
		start producer
	}{
		{"sarama", viaSarama(sarama.NewConfig().Producer.Partitioner)},
		{"sarama-reference", viaSarama(sarama.NewReferenceHashPartitioner)},
		{"sarama-crc32", viaSarama(sarama.NewConsistentCRCHashPartitioner)},
		{"sarama-murmur2", viaSarama(sarama.NewMurmur2Partitioner)},
		{"sarama-round-robin", viaSarama(sarama.NewRoundRobinPartitioner)},
		{"kafka-go", viaKafkaGo(func() kafkago.Balancer { return &kafkago.RoundRobin{} })},
		{"kafka-go-hash", viaKafkaGo(func() kafkago.Balancer { return &kafkago.Hash{} })},
		{"kafka-go-reference-hash", viaKafkaGo(func() kafkago.Balancer { return &kafkago.ReferenceHash{} })},
		{"kafka-go-crc32", viaKafkaGo(func() kafkago.Balancer { return kafkago.CRC32Balancer{} })},
		{"kafka-go-crc32-consistent", viaKafkaGo(func() kafkago.Balancer { return kafkago.CRC32Balancer{Consistent: true} })},
		{"kafka-go-murmur2", viaKafkaGo(func() kafkago.Balancer { return kafkago.Murmur2Balancer{} })},
		{"kafka-go-murmur2-consistent", viaKafkaGo(func() kafkago.Balancer { return kafkago.Murmur2Balancer{Consistent: true} })},
		{"franz-go", viaFranz(nil)},
		{"franz-go-sarama-compat", viaFranz(kgo.SaramaCompatHasher(fnv1a))},
		{"franz-go-sarama", viaFranz(kgo.SaramaHasher(fnv1a))},
		{"pulsar-go", viaPulsar(pulsar.JavaStringHash, false)},
		{"pulsar-go-unbatched", viaPulsar(pulsar.JavaStringHash, true)},
		{"pulsar-go-single", viaPulsarSingle},
		{"pulsar-go-murmur3", viaPulsar(pulsar.Murmur3_32Hash, false)},
	} {
		for _, count := range []int{7, 12, 50, 9973} {
			printLine("keyed", rule.id, count, len(keys), func(i int) any { return answer(rule.start, keys[i], count) })
		}
		if rule.id == "sarama-round-robin" || rule.id == "kafka-go" || rule.id == "kafka-go-hash" {
			route := rule.start(7)
			printLine("sequence", rule.id, 7, 20, func(int) any { return route(nil) })
		}
	}
	for _, shape := range [][2]int{{12, 5}, {5, 2}, {3, 8}, {50, 7}} {
		printRange(shape[0], shape[1])
	}
}
