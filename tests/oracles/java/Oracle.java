import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumerator;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.connectors.kafka.partitioner.FlinkFixedPartitioner;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.*;
import org.apache.pulsar.client.api.*;
import org.apache.pulsar.client.impl.*;

/** Asks kafka-clients, Flink and Pulsar's Java client. The output format is in ../README.md. */
public class Oracle {
    static final int[] COUNTS = {7, 12, 50, 9973};
    static final List<byte[]> KEYS = new ArrayList<>();

    interface Rule {
        String answer(byte[] key, int count) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        new BufferedReader(new InputStreamReader(System.in)).lines()
            .forEach(line -> KEYS.add(line.equals("null") ? null : HexFormat.of().parseHex(line)));
        for (Class<?> type : List.of(BuiltInPartitioner.class, FlinkFixedPartitioner.class,
                                     KeyGroupRangeAssignment.class, RoundRobinPartitionMessageRouterImpl.class)) {
            Path jar = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
            System.out.println("# " + jar.getFileName().toString().replace(".jar", ""));
        }
        kafka();
        flink();
        pulsar();
    }

    static void kafka() throws Exception {
        keyed("java", (key, count) -> key == null ? "?" : "" + BuiltInPartitioner.partitionForKey(key, count));
        Cluster seven = cluster(7);
        try (var roundRobin = new RoundRobinPartitioner()) {
            print("sequence", "java-round-robin", "7", 20, i -> roundRobin.partition("t", null, null, null, null, seven));
        }
        for (ConsumerPartitionAssignor assignor :
             List.of(new RangeAssignor(), new RoundRobinAssignor(), new CooperativeStickyAssignor())) {
            for (int[] shape : new int[][] {{12, 5}, {5, 2}, {3, 8}, {50, 7}}) {
                var members = new HashMap<String, ConsumerPartitionAssignor.Subscription>();
                for (int member = 0; member < shape[1]; member++) {
                    members.put("" + member, new ConsumerPartitionAssignor.Subscription(List.of("t")));
                }
                int[] owners = new int[shape[0]];
                assignor.assign(cluster(shape[0]), new ConsumerPartitionAssignor.GroupSubscription(members))
                    .groupAssignment()
                    .forEach((member, given) -> given.partitions().forEach(p -> owners[p.partition()] = Integer.parseInt(member)));
                print("readers", assignor.name(), shape[1] + " t", shape[0], p -> owners[p]);
            }
        }
    }

    static void flink() throws Exception {
        keyed("flink-keyby", (key, count) -> text(key) == null ? "?" : keyBy(text(key), count));
        answers("keyby", "int32", (key, count) -> key == null || key.length != 4 ? "?" : keyBy(ByteBuffer.wrap(key).getInt(), count));
        answers("keyby", "int64", (key, count) -> key == null || key.length != 8 ? "?" : keyBy(ByteBuffer.wrap(key).getLong(), count));
        for (int count : new int[] {2, 7, 50}) {
            print("subtasks", "flink-fixed", "" + count, 20, subtask -> {
                var fixed = new FlinkFixedPartitioner<Object>();
                fixed.open(subtask, 20);
                return fixed.partition(null, null, null, "t", IntStream.range(0, count).toArray());
            });
        }
        Method owner = KafkaSourceEnumerator.class.getDeclaredMethod("getSplitOwner", TopicPartition.class, int.class);
        owner.setAccessible(true);
        for (String topic : List.of("orders", "t", "payments.eu-west", "polygenelubricants")) {
            for (int readers : new int[] {3, 4, 7}) {
                int[] owners = new int[12];
                for (int p = 0; p < owners.length; p++) {
                    owners[p] = (int) owner.invoke(null, new TopicPartition(topic, p), readers);
                }
                print("readers", "flink-source", readers + " " + topic, owners.length, p -> owners[p]);
            }
        }
    }

    static void pulsar() throws Exception {
        HashingScheme java = HashingScheme.JavaStringHash;
        pulsar("pulsar-java", false, start -> new RoundRobinPartitionMessageRouterImpl(java, start, true, 10));
        pulsar("pulsar-java-unbatched", false, start -> new RoundRobinPartitionMessageRouterImpl(java, start, false, 10));
        pulsar("pulsar-java-single", false, start -> new SinglePartitionMessageRouterImpl(start, java));
        pulsar("pulsar-java-key-bytes", true, start -> new RoundRobinPartitionMessageRouterImpl(java, start, true, 10));
        pulsar("pulsar-murmur3", false,
               start -> new RoundRobinPartitionMessageRouterImpl(HashingScheme.Murmur3_32Hash, start, true, 10));
    }

    /** A key that is not text can only be sent with keyBytes. */
    static void pulsar(String id, boolean alwaysBytes, IntFunction<MessageRouter> router) throws Exception {
        keyed(id, (key, count) -> {
            var builder = new TypedMessageBuilderImpl<>(null, Schema.BYTES);
            builder.value(new byte[1]);
            if (key != null && (alwaysBytes || text(key) == null)) {
                builder.keyBytes(key);
            } else if (key != null) {
                builder.key(text(key));
            }
            Message<byte[]> message = builder.getMessage();
            Set<Integer> seen = IntStream.range(0, 6)
                .mapToObj(start -> router.apply(start).choosePartition(message, () -> count))
                .collect(Collectors.toSet());
            return seen.size() == 1 ? "" + seen.iterator().next() : "*";
        });
    }

    static String keyBy(Object key, int parallelism) {
        int most = KeyGroupRangeAssignment.computeDefaultMaxParallelism(parallelism);
        return "" + KeyGroupRangeAssignment.assignKeyToParallelOperator(key, most, parallelism);
    }

    static String text(byte[] key) {
        String text = key == null ? null : new String(key, StandardCharsets.UTF_8);
        return text != null && Arrays.equals(text.getBytes(StandardCharsets.UTF_8), key) ? text : null;
    }

    static Cluster cluster(int count) {
        Node[] nodes = {new Node(1, "unused", 1)};
        var partitions = IntStream.range(0, count).mapToObj(p -> new PartitionInfo("t", p, nodes[0], nodes, nodes)).toList();
        return new Cluster("c", List.of(nodes), partitions, Set.of(), Set.of());
    }

    static void keyed(String id, Rule rule) throws Exception {
        answers("keyed", id, rule);
    }

    static void answers(String kind, String id, Rule rule) throws Exception {
        for (int count : COUNTS) {
            var answers = new ArrayList<String>();
            for (byte[] key : KEYS) {
                answers.add(rule.answer(key, count));
            }
            print(kind, id, "" + count, answers.size(), answers::get);
        }
    }

    static void print(String kind, String id, String parameters, int length, IntFunction<Object> answer) {
        String answers = IntStream.range(0, length).mapToObj(answer).map(String::valueOf).collect(Collectors.joining(" "));
        System.out.println(String.join("\t", kind, id, parameters, answers));
    }
}
