import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Scanner;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.record.CompressionRatioEstimator;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.AppInfoParser;

/** Sends keyless records with whichever kafka-clients is on the class path. record.py describes the input. */
public final class KafkaRun {
    private KafkaRun() {}

    public static void main(String[] arguments) throws Exception {
        String topic = arguments[1];
        List<String> values = Files.readAllLines(Path.of(arguments[2]));
        System.out.println("kafka-clients " + AppInfoParser.getVersion());
        for (Scanner plan = new Scanner(System.in); plan.hasNext(); ) {
            String id = plan.next();
            Properties settings = new Properties();
            settings.put("bootstrap.servers", arguments[0]);
            settings.put("batch.size", plan.next());
            settings.put("linger.ms", plan.next());
            settings.put("compression.type", plan.next());
            if (id.equals("java-uniform-sticky")) {
                settings.put("partitioner.class", "org.apache.kafka.clients.producer.UniformStickyPartitioner");
            } else if (id.equals("java-round-robin-skewed")) {
                settings.put("partitioner.class", "org.apache.kafka.clients.producer.RoundRobinPartitioner");
            }
            int rate = plan.nextInt();
            int[] partitions = new int[plan.nextInt()];
            Arrays.fill(partitions, -1);
            // The estimate is static, and each run stands for a new process.
            CompressionRatioEstimator.resetEstimation(topic);
            try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
                producer.partitionsFor(topic);
                long start = System.nanoTime();
                for (int i = 0; i < partitions.length; i++) {
                    LockSupport.parkNanos(start + i * 1_000_000_000L / rate - System.nanoTime());
                    int record = i;
                    byte[] value = values.get(i % values.size()).getBytes(StandardCharsets.UTF_8);
                    producer.send(new ProducerRecord<>(topic, value),
                            (sent, error) -> partitions[record] = error == null ? sent.partition() : -1);
                }
            }
            System.out.println(Arrays.stream(partitions).mapToObj(String::valueOf).collect(Collectors.joining(" ")));
        }
    }
}
