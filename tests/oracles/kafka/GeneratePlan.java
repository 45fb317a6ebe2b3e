import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.metadata.placement.UsableBroker;
import org.apache.kafka.tools.reassign.ReassignPartitionsCommand;

/**
 * Gives each snapshot to the function behind the --generate of kafka-reassign-partitions.sh, and writes its plan to
 * SNAPSHOT.kafka. The tool itself would need a live cluster of that many brokers.
 */
public final class GeneratePlan {
    private GeneratePlan() {}

    public static void main(String[] snapshots) throws IOException, ReflectiveOperationException {
        Method generate = ReassignPartitionsCommand.class.getDeclaredMethod("calculateAssignment", Map.class, List.class);
        generate.setAccessible(true);
        ObjectMapper json = new ObjectMapper();
        for (String path : snapshots) {
            JsonNode snapshot = json.readTree(new File(path));
            List<UsableBroker> brokers = new ArrayList<>();
            for (JsonNode broker : snapshot.get("brokers")) {
                Optional<String> rack = Optional.ofNullable(broker.get("rack").textValue());
                brokers.add(new UsableBroker(broker.get("id").intValue(), rack, false));
            }
            Map<TopicPartition, List<Integer>> current = new HashMap<>();
            for (JsonNode partition : snapshot.get("partitions")) {
                List<Integer> replicas = new ArrayList<>();
                partition.get("replicas").forEach(id -> replicas.add(id.intValue()));
                current.put(new TopicPartition(partition.get("topic").textValue(), partition.get("partition").intValue()),
                        replicas);
            }
            List<Map<String, Object>> moves = new ArrayList<>();
            for (Map.Entry<?, ?> move : ((Map<?, ?>) generate.invoke(null, current, brokers)).entrySet()) {
                TopicPartition place = (TopicPartition) move.getKey();
                moves.add(Map.of("topic", place.topic(), "partition", place.partition(), "replicas", move.getValue()));
            }
            json.writeValue(new File(path + ".kafka"), Map.of("version", 1, "partitions", moves));
        }
    }
}
