import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Runs a SQL job on a Flink mini-cluster, and grows its topic midway. The arguments are the brokers, the topic,
 * sink.partitioner, "keyed" or "keyless", the parallelism, both partition counts, the rate and the record count.
 * Prints the subtask, the partition and the key of each record, in the order in which each subtask sent them.
 */
public final class FlinkRun {
    private FlinkRun() {}

    /** Makes a value of 100 bytes that starts with the subtask and the record's number, at an even pace. */
    public static final class Label extends ScalarFunction {
        private static final long serialVersionUID = 1;
        private final int rate;
        private int subtask;
        private long startNanos;
        private long made;

        Label(int rate) {
            this.rate = rate;
        }

        @Override
        public void open(FunctionContext context) {
            subtask = context.getTaskInfo().getIndexOfThisSubtask();
        }

        public String eval(Integer number) {
            // The source's own limit would send each second's records in one burst.
            startNanos = made == 0 ? System.nanoTime() : startNanos;
            LockSupport.parkNanos(startNanos + made++ * 1_000_000_000L / rate - System.nanoTime());
            return String.format("%d %09d %88s", subtask, number, "");
        }
    }

    public static void main(String[] arguments) throws Exception {
        String topic = arguments[1];
        int after = Integer.parseInt(arguments[6]);
        int count = Integer.parseInt(arguments[8]);
        Map<String, Object> connection = Map.of("bootstrap.servers", arguments[0]);
        try (Admin admin = Admin.create(connection)) {
            int before = Integer.parseInt(arguments[5]);
            admin.createTopics(List.of(new NewTopic(topic, before, (short) 1))).all().get();
            TableResult job = startJob(arguments);
            while (written(admin, topic, before) < count / 3) {
                Thread.sleep(200);
            }
            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(after))).all().get();
            job.await();
        }
        System.out.println("flink " + EnvironmentInformation.getVersion());
        record Line(String order, String text) {}
        List<Line> lines = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(connection, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(each -> new TopicPartition(topic, each.partition())).toList());
            consumer.seekToBeginning(consumer.assignment());
            while (lines.size() < count) {
                consumer.poll(Duration.ofSeconds(1)).forEach(each -> lines.add(
                        new Line(each.value(), each.value().charAt(0) + " " + each.partition() + " " + each.key())));
            }
        }
        lines.stream().sorted(Comparator.comparing(Line::order)).map(Line::text).forEach(System.out::println);
        System.exit(0);
    }

    private static long written(Admin admin, String topic, int partitions) throws Exception {
        long sum = 0;
        for (int partition = 0; partition < partitions; partition++) {
            TopicPartition place = new TopicPartition(topic, partition);
            sum += admin.listOffsets(Map.of(place, OffsetSpec.latest())).partitionResult(place).get().offset();
        }
        return sum;
    }

    private static TableResult startJob(String[] arguments) {
        boolean keyed = arguments[3].equals("keyed");
        TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(Map.of(
                "parallelism.default", arguments[4],
                // By default, records reach the sink in a burst every 100 ms.
                "execution.buffer-timeout.interval", "0 ms", "rest.bind-address", "127.0.0.1", "rest.address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1", "taskmanager.bind-host", "127.0.0.1")));
        tables.createTemporaryFunction("label", new Label(Integer.parseInt(arguments[7]) / Integer.parseInt(arguments[4])));
        tables.executeSql("""
                CREATE TABLE numbers (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000',
                    'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '%s')
                """.formatted(arguments[8]));
        // A producer would otherwise take five minutes to see the new partitions.
        tables.executeSql("""
                CREATE TABLE sink (%s v STRING) WITH ('connector' = 'kafka', 'properties.bootstrap.servers' = '%s',
                    'topic' = '%s', 'sink.partitioner' = '%s', 'value.format' = 'raw', %s
                    'properties.metadata.max.age.ms' = '1000')
                """.formatted(keyed ? "k STRING," : "", arguments[0], arguments[1], arguments[2],
                        keyed ? "'key.format' = 'raw', 'key.fields' = 'k', 'value.fields-include' = 'EXCEPT_KEY'," : ""));
        return tables.executeSql("INSERT INTO sink SELECT %s label(n) FROM numbers"
                .formatted(keyed ? "'user-' || CAST(MOD(n, 100) AS STRING)," : ""));
    }
}
