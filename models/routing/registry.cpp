#include "models/routing/partitioner.h"

namespace topicscope {
namespace {

using Blank = Partitioner::Blank;
using Family = Partitioner::Family;
using Entries = std::vector<Partitioner>;

void addClient(Entries& all, const QString& client, Family family, Entries entries)
{
    for (Partitioner& entry : entries) {
        entry.client = client;
        entry.family = family;
        all.push_back(std::move(entry));
    }
}

Entries java()
{
    const QString roundRobin = "partitioner.class=org.apache.kafka.clients.producer.RoundRobinPartitioner";
    Entries entries{
        {"java", "default", &rule::murmur2, &spread::javaSticky, "partitioner.ignore.keys=false", Blank::HashEmpty,
         "Applies from client version 3.3, and only while partitioner.class is unset."},
        {"java-ignore-keys", "ignore keys", nullptr, &spread::javaSticky, "partitioner.ignore.keys=true"},
        {"java-round-robin", "RoundRobinPartitioner", nullptr, &spread::roundRobin, roundRobin, Blank::HashEmpty,
         "Java clients from 2.4 until the fix in 4.0 skip partitions instead (KAFKA-9965)."},
        {"java-round-robin-skewed",
         "RoundRobinPartitioner, 2.4–3.9",
         nullptr,
         &spread::skippingRoundRobin,
         {},
         Blank::HashEmpty,
         "KAFKA-9965: with an even partition count, only every second partition gets records."},
        {"java-uniform-sticky", "UniformStickyPartitioner, 2.4–3.9", nullptr, &spread::batchSticky},
        {"java-2.4", "default, 2.4–3.2", &rule::murmur2, &spread::batchSticky},
        {"java-2.3", "default, up to 2.3", &rule::murmur2, &spread::roundRobinAnywhere},
    };
    // Only today's client has these settings; the other entries are older versions.
    for (Partitioner& entry : entries) {
        entry.javaSetting = entry.setting;
    }
    return entries;
}

Entries librdkafka()
{
    const auto entry = [](const QString& setting, const KeyRule* keyRule, Blank blank) {
        const bool isDefault = setting == "consistent_random";
        return Partitioner{isDefault ? "librdkafka" : "librdkafka-" + QString(setting).replace('_', '-'),
                           isDefault ? "default" : setting,
                           keyRule,
                           &spread::librdkafkaSticky,
                           "partitioner=" + setting,
                           blank,
                           isDefault ? "Also kcat, and Confluent's Python, Go, .NET and JavaScript clients." : "",
                           keyRule ? nullptr : &spread::random,
                           setting};
    };
    Entries entries{entry("consistent_random", &rule::crc32, Blank::SpreadBoth),
                    entry("consistent", &rule::crc32, Blank::HashBoth),
                    entry("murmur2_random", &rule::murmur2, Blank::HashEmpty),
                    entry("murmur2", &rule::murmur2, Blank::HashBoth),
                    entry("fnv1a_random", &rule::fnvMagnitude, Blank::HashEmpty),
                    entry("fnv1a", &rule::fnvMagnitude, Blank::HashBoth),
                    entry("random", nullptr, Blank::HashEmpty)};
    entries.front().wrappers = "confluent-kafka for Python, Go and .NET; kcat";
    return entries;
}

Entries sarama()
{
    const QString set = "config.Producer.Partitioner = sarama.New%1Partitioner";
    return {
        {"sarama", "default", &rule::fnvMagnitude, &spread::random, set.arg("Hash")},
        {"sarama-reference", "ReferenceHash", &rule::fnvPositive, &spread::random, set.arg("ReferenceHash"),
         Blank::HashEmpty, "Despite its name, this does not match Java."},
        {"sarama-crc32", "ConsistentCRCHash", &rule::crc32, &spread::random, set.arg("ConsistentCRCHash")},
        {"sarama-murmur2", "Murmur2", &rule::murmur2, &spread::random, set.arg("Murmur2") + " // 1.50 or later"},
        {"sarama-round-robin", "RoundRobin", nullptr, &spread::roundRobin, set.arg("RoundRobin")},
    };
}

Entries kafkaGo()
{
    const QString set = "writer.Balancer = &kafka.%1";
    return {
        {"kafka-go", "default", nullptr, &spread::roundRobin, set.arg("RoundRobin{}")},
        {"kafka-go-hash", "Hash", &rule::fnvMagnitude, &spread::roundRobin, set.arg("Hash{}")},
        {"kafka-go-reference-hash", "ReferenceHash", &rule::fnvPositive, &spread::random, set.arg("ReferenceHash{}"),
         Blank::HashEmpty, "Despite its name, this does not match Java."},
        {"kafka-go-crc32", "CRC32Balancer", &rule::crc32, &spread::random, set.arg("CRC32Balancer{}"),
         Blank::SpreadBoth},
        {"kafka-go-crc32-consistent", "CRC32Balancer, Consistent", &rule::crc32, &spread::random,
         set.arg("CRC32Balancer{Consistent: true}"), Blank::HashBoth},
        {"kafka-go-murmur2", "Murmur2Balancer", &rule::murmur2, &spread::random, set.arg("Murmur2Balancer{}")},
        {"kafka-go-murmur2-consistent", "Murmur2Balancer, Consistent", &rule::murmur2, &spread::random,
         set.arg("Murmur2Balancer{Consistent: true}"), Blank::HashBoth},
    };
}

Entries franzGo()
{
    const QString set = "kgo.RecordPartitioner(kgo.UniformBytesPartitioner(64<<10, true, true, %1))";
    const QString fnv = "(func(key []byte) uint32 { h := fnv.New32a(); h.Write(key); return h.Sum32() })";
    return {
        {"franz-go", "default", &rule::murmur2, &spread::franzSticky, set.arg("nil")},
        {"franz-go-sarama-compat", "SaramaCompatHasher", &rule::fnvMagnitude, &spread::franzSticky,
         set.arg("kgo.SaramaCompatHasher" + fnv)},
        {"franz-go-sarama", "SaramaHasher", &rule::fnvUnsigned, &spread::franzSticky, set.arg("kgo.SaramaHasher" + fnv),
         Blank::HashEmpty, "Despite its name, this does not match sarama on 64-bit machines."},
    };
}

Entries kafkaJs()
{
    const QString set = "kafka.producer({ createPartitioner: Partitioners.%1Partitioner })";
    return {{"kafkajs", "default, 2.x", &rule::murmur2, &spread::roundRobinAnywhere,
             set.arg("Default") + " // In 1.x: JavaCompatiblePartitioner"},
            {"kafkajs-legacy", "legacy, 1.x", &rule::murmur2Legacy, &spread::roundRobinAnywhere, set.arg("Legacy")}};
}

Entries flink()
{
    const QString set = "'sink.partitioner' = '%1'";
    const QString javaDefault = "partitioner.ignore.keys=false";
    return {
        {.id = "flink-default",
         .option = "default",
         .keyRule = &rule::murmur2,
         .spread = &spread::javaSticky,
         .setting = set.arg("default"),
         .note = "The Java producer chooses the partition. In SQL, the key is the whole output of key.format.",
         .javaSetting = javaDefault},
        {.id = "flink-round-robin",
         .option = "round-robin",
         .keyRule = &rule::murmur2,
         .spread = &spread::javaSticky,
         .note = "Behaves like default: records without a key are sent in sticky batches, not one by one. Flink "
                 "refuses this setting together with key.fields.",
         .javaSetting = javaDefault},
        {.id = "flink-fixed",
         .option = "fixed",
         .spread = &spread::bySubtask,
         .setting = set.arg("fixed"),
         .note = "Subtask i writes to partition i mod N, whatever the key.",
         .cachesPartitions = true},
        {.id = "flink-custom", .option = "custom", .cachesPartitions = true},
        {.id = "flink-class", .option = "your class", .cachesPartitions = true, .fromJar = true},
    };
}

Entries pulsarJava()
{
    const QString scheme = ".hashingScheme(HashingScheme.%1)";
    const auto routed = [](const char* mode, const char* hash, bool batched) {
        return QString("messageRoutingMode=%1&hashingScheme=%2&batchingEnabled=%3")
            .arg(mode, hash, batched ? "true" : "false");
    };
    return {
        {.id = "pulsar-java",
         .option = "default",
         .keyRule = &rule::pulsarJavaString,
         .spread = &spread::pulsarByClock,
         .setting = scheme.arg("JavaStringHash"),
         .native = routed("RoundRobinPartition", "JavaStringHash", true)},
        {.id = "pulsar-java-unbatched",
         .option = "no batching",
         .keyRule = &rule::pulsarJavaString,
         .spread = &spread::roundRobinAnywhere,
         .native = routed("RoundRobinPartition", "JavaStringHash", false)},
        {.id = "pulsar-java-single",
         .option = "SinglePartition",
         .keyRule = &rule::pulsarJavaString,
         .spread = &spread::single,
         .native = routed("SinglePartition", "JavaStringHash", true)},
        {"pulsar-java-key-bytes", "keyBytes", &rule::pulsarJavaBytes, &spread::pulsarByClock},
        {.id = "pulsar-murmur3",
         .option = "Murmur3",
         .keyRule = &rule::pulsarJavaMurmur3,
         .spread = &spread::pulsarByClock,
         .setting = scheme.arg("Murmur3_32Hash"),
         .native = routed("RoundRobinPartition", "Murmur3_32Hash", true)},
    };
}

Entries pulsarCpp()
{
    const QString scheme = "config.setHashingScheme(ProducerConfiguration::%1);";
    return {
        {"pulsar-cpp", "default", &rule::boost, &spread::pulsarByBatch, scheme.arg("BoostHash"), Blank::HashEmpty,
         "A build with a Boost older than 1.82 hashes differently."},
        {"pulsar-cpp-unbatched", "no batching", &rule::boost, &spread::roundRobinAnywhere},
        {"pulsar-cpp-single",
         "SinglePartition",
         &rule::boost,
         &spread::single,
         {},
         Blank::HashEmpty,
         "The default up to client version 3.7.2."},
        {"pulsar-cpp-java-string", "JavaStringHash, x86", &rule::pulsarSignedChars, &spread::pulsarByBatch,
         scheme.arg("JavaStringHash"), Blank::HashEmpty, "Matches Java for ASCII keys only."},
        {"pulsar-cpp-java-string-arm",
         "JavaStringHash, ARM Linux",
         &rule::pulsarUnsignedChars,
         &spread::pulsarByBatch,
         {},
         Blank::HashEmpty,
         "Matches Java for ASCII keys only."},
        {"pulsar-cpp-murmur3", "Murmur3", &rule::murmur3, &spread::pulsarByBatch, scheme.arg("Murmur3_32Hash")},
    };
}

Entries pulsarGo()
{
    const QString scheme = "HashingScheme: pulsar.%1,";
    return {
        {"pulsar-go", "default", &rule::pulsarGoString, &spread::pulsarGoByBatch, scheme.arg("JavaStringHash"),
         Blank::SpreadBoth},
        {"pulsar-go-unbatched",
         "no batching",
         &rule::pulsarGoString,
         &spread::roundRobinAnywhere,
         {},
         Blank::SpreadBoth},
        {"pulsar-go-single", "SinglePartition", &rule::pulsarGoString, &spread::single, {}, Blank::SpreadBoth},
        {"pulsar-go-murmur3", "Murmur3", &rule::murmur3, &spread::pulsarGoByBatch, scheme.arg("Murmur3_32Hash"),
         Blank::SpreadBoth},
    };
}

Entries everyEntry()
{
    Entries all;
    addClient(all, "Java", Family::Kafka, java());
    addClient(all, "librdkafka", Family::Kafka, librdkafka());
    addClient(all, "Confluent JavaScript", Family::Kafka,
              {{.id = "confluent-javascript",
                .option = "KafkaJS-style API",
                .keyRule = &rule::murmur2,
                .spread = &spread::librdkafkaSticky,
                .note = "Only with a non-empty kafkaJS block; otherwise it routes as librdkafka's default.",
                .native = "murmur2_random"}});
    addClient(all, "sarama", Family::Kafka, sarama());
    addClient(all, "kafka-go", Family::Kafka, kafkaGo());
    addClient(all, "franz-go", Family::Kafka, franzGo());
    addClient(all, "KafkaJS", Family::Kafka, kafkaJs());
    addClient(all, "kafka-python", Family::Kafka,
              {{"kafka-python", "default", &rule::murmur2, &spread::random},
               {"kafka-python-sticky", "StickyPartitioner", &rule::murmur2, &spread::pythonBatchSticky}});
    addClient(all, "aiokafka", Family::Kafka, {{"aiokafka", "default", &rule::murmur2, &spread::random}});
    addClient(all, "Custom", Family::Kafka,
              {{"custom", "your function"}, {.id = "class", .option = "your class", .fromJar = true}});
    addClient(all, "Flink sink", Family::Flink, flink());
    addClient(all, "Flink keyBy", Family::Flink,
              {{"flink-keyby",
                "by key",
                &rule::flinkKeyBy,
                &spread::roundRobin,
                {},
                Blank::HashEmpty,
                "Subtasks stand in for partitions. Flink itself refuses a null key."}});
    addClient(all, "Pulsar Java", Family::Pulsar, pulsarJava());
    addClient(all, "Pulsar C++", Family::Pulsar, pulsarCpp());
    addClient(all, "Pulsar Python", Family::Pulsar,
              {{"pulsar-python",
                "default",
                &rule::boost,
                &spread::roundRobinAnywhere,
                {},
                Blank::SpreadBoth,
                "No option selects another hash."},
               {"pulsar-python-asyncio", "asyncio", &rule::boost, &spread::pulsarByBatch}});
    addClient(all, "Pulsar Go", Family::Pulsar, pulsarGo());
    addClient(all, "Pulsar", Family::Pulsar, {{"pulsar-custom", "CustomPartition"}});
    return all;
}

} // namespace

const std::vector<Partitioner>& partitioners()
{
    static const Entries all = everyEntry();
    return all;
}

} // namespace topicscope
