import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Calls a user's class as its own client would. Everything goes through reflection, so that the class can bring any
 * version of Kafka, Flink or Pulsar, and needs none of the others.
 */
final class Routers {
    private static final String KAFKA = "org.apache.kafka.clients.producer.Partitioner";
    private static final String FLINK = "org.apache.flink.connector.kafka.sink.KafkaPartitioner";
    private static final String OLD_FLINK = "org.apache.flink.streaming.connectors.kafka.partitioner.FlinkKafkaPartitioner";
    private static final String PULSAR = "org.apache.pulsar.client.api.MessageRouter";

    private Routers() {}

    record Setup(String className, String topic, int partitions, int senders, int seed, String keyEncoding,
            Map<String, Object> configs) {}

    /** One producer's, or one subtask's, instance of the class. */
    interface Router {
        int route(byte[] key, byte[] value, List<Frames.Header> headers) throws ReflectiveOperationException;
    }

    /** Returns kafka, flink or pulsar, or null if the class is no partitioner. */
    static String kindOf(Class<?> type) {
        if (ancestor(type, KAFKA) != null) {
            return "kafka";
        }
        if (ancestor(type, FLINK) != null || ancestor(type, OLD_FLINK) != null) {
            return "flink";
        }
        return ancestor(type, PULSAR) != null ? "pulsar" : null;
    }

    static Router open(Class<?> type, Setup setup, int sender) throws ReflectiveOperationException {
        var constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        Object instance = constructor.newInstance();
        return switch (kindOf(type)) {
            case "kafka" -> kafka(instance, setup, sender);
            case "flink" -> flink(instance, setup, sender);
            default -> pulsar(instance, setup);
        };
    }

    private static Class<?> ancestor(Class<?> type, String name) {
        if (type == null || type.getName().equals(name)) {
            return type;
        }
        for (Class<?> each : type.getInterfaces()) {
            if (ancestor(each, name) != null) {
                return ancestor(each, name);
            }
        }
        return ancestor(type.getSuperclass(), name);
    }

    private static Router kafka(Object instance, Setup setup, int sender) throws ReflectiveOperationException {
        Class<?> contract = Class.forName(KAFKA);
        Map<String, Object> configs = new HashMap<>(setup.configs());
        configs.putIfAbsent("client.id", "producer-" + (sender + 1));
        contract.getMethod("configure", Map.class).invoke(instance, configs);
        Object cluster = clusterOf(setup);
        Method partition = contract.getMethod("partition", String.class, Object.class, byte[].class, Object.class,
                byte[].class, cluster.getClass());
        return (key, value, headers) -> (Integer) partition.invoke(instance, setup.topic(),
                Frames.objectOf(key, setup.keyEncoding()), key, Frames.objectOf(value, "utf8"), value, cluster);
    }

    private static Object sharedCluster;

    /** Three brokers that lead the partitions in turn, all of them available. */
    private static Object clusterOf(Setup setup) throws ReflectiveOperationException {
        if (sharedCluster != null) {
            return sharedCluster;
        }
        Class<?> node = Class.forName("org.apache.kafka.common.Node");
        Object[] nodes = (Object[]) Array.newInstance(node, 3);
        for (int i = 0; i < nodes.length; i++) {
            nodes[i] = node.getConstructor(int.class, String.class, int.class)
                    .newInstance(i + 1, "broker-" + (i + 1) + ".invalid", 9092);
        }
        var describe = Class.forName("org.apache.kafka.common.PartitionInfo")
                .getConstructor(String.class, int.class, node, nodes.getClass(), nodes.getClass());
        List<Object> partitions = new ArrayList<>();
        for (int i = 0; i < setup.partitions(); i++) {
            partitions.add(describe.newInstance(setup.topic(), i, nodes[i % nodes.length], nodes, nodes));
        }
        sharedCluster = Class.forName("org.apache.kafka.common.Cluster")
                .getConstructor(String.class, Collection.class, Collection.class, Set.class, Set.class)
                .newInstance("lab", Arrays.asList(nodes), partitions, Set.of(), Set.of());
        return sharedCluster;
    }

    private static Router flink(Object instance, Setup setup, int sender) throws ReflectiveOperationException {
        Class<?> type = instance.getClass();
        Class<?> contract = ancestor(type, ancestor(type, FLINK) != null ? FLINK : OLD_FLINK);
        contract.getMethod("open", int.class, int.class).invoke(instance, sender, setup.senders());
        Method partition =
                contract.getMethod("partition", Object.class, byte[].class, byte[].class, String.class, int[].class);
        Class<?> rowType = Arrays.stream(type.getMethods())
                .filter(each -> each.getName().equals("partition") && each.getParameterCount() == 5 && !each.isBridge())
                .<Class<?>>map(each -> each.getParameterTypes()[0]).findFirst().orElse(Object.class);
        int[] partitions = IntStream.range(0, setup.partitions()).toArray();
        // The job's own row type cannot be built here, so only a class of strings or of bytes gets a row.
        return (key, value, headers) -> {
            Object row = rowType == byte[].class ? value : Frames.objectOf(value, "utf8");
            return (Integer) partition.invoke(instance, rowType.isInstance(row) ? row : null, key, value, setup.topic(),
                    partitions);
        };
    }

    private static Router pulsar(Object instance, Setup setup) throws ReflectiveOperationException {
        Class<?> message = Class.forName("org.apache.pulsar.client.api.Message");
        Class<?> metadata = Class.forName("org.apache.pulsar.client.api.TopicMetadata");
        Method choose = Class.forName(PULSAR).getMethod("choosePartition", message, metadata);
        Object topic = implement(metadata, (self, method, arguments) ->
                method.getName().equals("numPartitions") ? (Object) setup.partitions() : nothingFor(method));
        return (key, value, headers) -> (Integer) choose.invoke(instance,
                implement(message, pulsarMessage(setup, key, value, headers)), topic);
    }

    private static InvocationHandler pulsarMessage(Setup setup, byte[] key, byte[] value, List<Frames.Header> headers) {
        Map<String, String> properties = new HashMap<>();
        headers.stream().filter(each -> each.value() != null)
                .forEach(each -> properties.put(each.name(), new String(each.value(), StandardCharsets.UTF_8)));
        Object keyObject = Frames.objectOf(key, setup.keyEncoding());
        boolean binaryKey = key != null && !(keyObject instanceof String);
        return (self, method, arguments) -> switch (method.getName()) {
            case "hasKey" -> key != null;
            case "getKey" -> binaryKey ? Base64.getEncoder().encodeToString(key) : keyObject;
            case "hasBase64EncodedKey" -> binaryKey;
            case "getKeyBytes" -> key;
            case "getData" -> value;
            case "getValue" -> Frames.objectOf(value, "utf8");
            case "size" -> value == null ? 0 : value.length;
            case "getProperties" -> properties;
            case "hasProperty" -> properties.containsKey(arguments[0]);
            case "getProperty" -> properties.get(arguments[0]);
            case "getTopicName" -> setup.topic();
            default -> nothingFor(method);
        };
    }

    private static Object implement(Class<?> contract, InvocationHandler handler) {
        return Proxy.newProxyInstance(contract.getClassLoader(), new Class<?>[] {contract}, handler);
    }

    /** What a message that has not been sent yet answers: false, 0, empty or null. */
    private static Object nothingFor(Method method) {
        Class<?> type = method.getReturnType();
        if (type.isPrimitive() && type != void.class) {
            return Array.get(Array.newInstance(type, 1), 0);
        }
        return type == Optional.class ? Optional.empty() : null;
    }
}
