import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Kafka's own Java client, as the tests' source of expected values.
 *
 * <pre>
 * specs NAME...                      prints the JSON specification of each message, and a form feed after each
 * write SERVERS SEED TOPIC...        writes varied records to two partitions, and leaves a transaction open
 * read SERVERS TOPIC...              prints each record under both isolation levels
 * </pre>
 */
public final class RealKafka {
    private static final List<String> CODECS = List.of("none", "gzip", "snappy", "lz4", "zstd");
    private static final int PARTITIONS = 2;

    private RealKafka() {}

    public static void main(String[] arguments) throws Exception {
        List<String> all = List.of(arguments);
        switch (arguments[0]) {
            case "specs" -> printSpecs(all.subList(1, all.size()));
            case "write" -> write(arguments[1], new Random(Long.parseLong(arguments[2])), all.subList(3, all.size()));
            case "read" -> {
                read(arguments[1], "read_committed", all.subList(2, all.size()));
                read(arguments[1], "read_uncommitted", all.subList(2, all.size()));
            }
            default -> throw new IllegalArgumentException(arguments[0]);
        }
        System.out.flush();
        // Closing the producers would abort the transaction that is meant to stay open.
        Runtime.getRuntime().halt(0);
    }

    private static void printSpecs(List<String> names) throws Exception {
        for (String name : names) {
            try (InputStream spec = ClassLoader.getSystemResourceAsStream("common/message/" + name + ".json")) {
                spec.transferTo(System.out);
                System.out.write('\f');
            }
        }
    }

    private static KafkaProducer<byte[], byte[]> producer(String servers, String codec, String transactionalId) {
        Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", servers, "compression.type", codec,
                "linger.ms", 1000, "batch.size", 400_000, "transaction.timeout.ms", 900_000));
        if (transactionalId != null) {
            settings.put("transactional.id", transactionalId);
        }
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Null, empty, random or repetitive, and now and then larger than a block of any codec. */
    private static byte[] bytes(Random random) {
        int kind = random.nextInt(400);
        if (kind < 80) {
            return kind < 40 ? null : new byte[0];
        }
        byte[] bytes = new byte[kind == 80 ? 300_000 : random.nextInt(300)];
        if (kind % 2 == 1) {
            random.nextBytes(bytes);
        }
        return bytes;
    }

    private static void send(KafkaProducer<byte[], byte[]> producer, Random random, List<String> topics) {
        for (String topic : topics) {
            for (int left = 1 + random.nextInt(60); left > 0; left--) {
                boolean keyed = topic.startsWith("compacted") || random.nextBoolean();
                byte[] key = keyed ? ("key-" + random.nextInt(150)).getBytes() : bytes(random);
                long time = System.currentTimeMillis() - random.nextInt(60_000);
                var record = new ProducerRecord<>(topic, random.nextInt(PARTITIONS), time, key,
                        key != null && key.length > 1000 ? null : bytes(random));
                for (int headers = random.nextInt(4); headers > 0; headers--) {
                    record.headers().add(List.of("", "trace", "grüße").get(random.nextInt(3)),
                            random.nextBoolean() ? null : new byte[random.nextInt(3)]);
                }
                producer.send(record, (stored, failure) -> {
                    if (failure != null) {
                        failure.printStackTrace();
                        Runtime.getRuntime().halt(1);
                    }
                });
            }
        }
        producer.flush();
    }

    private static void write(String servers, Random random, List<String> topics) {
        List<KafkaProducer<byte[], byte[]>> plain = new ArrayList<>();
        List<KafkaProducer<byte[], byte[]>> transactional = new ArrayList<>();
        for (String codec : CODECS) {
            plain.add(producer(servers, codec, null));
            transactional.add(producer(servers, codec, topics.get(0) + codec));
        }
        for (var producer : transactional) {
            producer.initTransactions();
            producer.beginTransaction();
        }
        // The five transactions overlap each other, and the plain records.
        for (int step = 0; step < 150; step++) {
            int codec = random.nextInt(CODECS.size());
            int action = random.nextInt(6);
            if (action < 4) {
                send((action == 0 ? plain : transactional).get(codec), random, topics);
                continue;
            }
            if (action == 4) {
                transactional.get(codec).commitTransaction();
            } else {
                transactional.get(codec).abortTransaction();
            }
            transactional.get(codec).beginTransaction();
        }
        transactional.forEach(KafkaProducer::commitTransaction);
        transactional.get(0).beginTransaction();
        send(transactional.get(0), random, topics);
        send(plain.get(0), random, topics);
    }

    private static String hex(byte[] bytes) {
        return bytes == null ? "null" : "x" + HexFormat.of().formatHex(bytes);
    }

    private static void read(String servers, String isolation, List<String> topics) throws Exception {
        Map<String, Object> settings = Map.of("bootstrap.servers", servers, "isolation.level", isolation,
                "fetch.max.wait.ms", 10);
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = new ArrayList<>();
            for (String topic : topics) {
                for (int partition = 0; partition < PARTITIONS; partition++) {
                    partitions.add(new TopicPartition(topic, partition));
                }
            }
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    StringBuilder line = new StringBuilder(String.join(" ", isolation, record.topic(),
                            "" + record.partition(), "" + record.offset(), "" + record.timestamp(), hex(record.key()),
                            hex(record.value())));
                    for (Header header : record.headers()) {
                        line.append(' ').append(hex(header.key().getBytes("UTF-8"))).append('=').append(hex(header.value()));
                    }
                    System.out.println(line);
                }
            }
        }
    }
}
