import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;

/** A partitioner as a team would write one. The config "mode" picks its rule, or its fault. */
public final class TeamKafkaPartitioner implements Partitioner {
    private final List<byte[]> hoard = new ArrayList<>();
    private String mode;

    @Override
    public void configure(Map<String, ?> configs) {
        mode = configs.containsKey("mode") ? (String) configs.get("mode") : "key-length";
        System.out.println("Configured for " + mode);
    }

    @Override
    public int partition(String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
        int count = cluster.availablePartitionsForTopic(topic).size();
        return switch (mode) {
            case "key-length" -> ((String) key).length() % count;
            case "long-key" -> (int) ((Long) key % count);
            case "value-length" -> ((String) value).length() % count;
            case "topic-length" -> topic.length() % count;
            case "too-high" -> count;
            // Only a real producer's cluster has a controller, so these two pass the prediction.
            case "too-high-in-a-run" -> cluster.controller() == null ? 0 : count;
            case "loop-in-a-run" -> cluster.controller() == null ? 0 : misbehave();
            case "throw" -> tenantOf((String) key);
            default -> misbehave();
        };
    }

    private static int tenantOf(String key) {
        if (key.equals("bb")) {
            throw new IllegalStateException("no tenant");
        }
        return 0;
    }

    private int misbehave() {
        while (!mode.equals("exit")) {
            if (mode.equals("hoard")) {
                hoard.add(new byte[16 << 20]);
            }
        }
        System.exit(7);
        return 0;
    }

    @Override
    public void close() {}
}
