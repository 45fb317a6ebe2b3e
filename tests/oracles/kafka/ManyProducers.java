import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Writes a topic with real Java producers that take turns. The arguments are the servers, the topic, the number of
 * producers, the records of each, the pause between turns in microseconds, and then any settings as name=value.
 * "pinned=true" gives each producer a partition of its own, and "transactional=true" one transaction.
 */
public final class ManyProducers {
    private ManyProducers() {}

    public static void main(String[] arguments) {
        Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", arguments[0]));
        for (String setting : List.of(arguments).subList(5, arguments.length)) {
            settings.put(setting.split("=")[0], setting.split("=")[1]);
        }
        boolean pinned = settings.remove("pinned") != null;
        boolean transactional = settings.remove("transactional") != null;
        List<KafkaProducer<String, String>> producers = new ArrayList<>();
        for (int i = 0; i < Integer.parseInt(arguments[2]); i++) {
            if (transactional) {
                settings.put("transactional.id", arguments[1] + i);
            }
            producers.add(new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer()));
            producers.get(i).partitionsFor(arguments[1]);
            if (transactional) {
                producers.get(i).initTransactions();
                producers.get(i).beginTransaction();
            }
        }
        for (int number = 0; number < Integer.parseInt(arguments[3]) * producers.size(); number++) {
            int turn = number % producers.size();
            producers.get(turn).send(new ProducerRecord<>(arguments[1], pinned ? Integer.valueOf(turn) : null,
                    "user-" + number % 997, "{\"order\":" + number + ",\"status\":\"paid\",\"currency\":\"EUR\"}"));
            LockSupport.parkNanos(1000L * Integer.parseInt(arguments[4]));
        }
        for (KafkaProducer<String, String> producer : producers) {
            if (transactional) {
                producer.commitTransaction();
            }
            producer.close();
        }
    }
}
