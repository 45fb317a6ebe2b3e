import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.pulsar.PulsarVersion;
import org.apache.pulsar.client.api.Consumer;
import org.apache.pulsar.client.api.Message;
import org.apache.pulsar.client.api.MessageRouter;
import org.apache.pulsar.client.api.Producer;
import org.apache.pulsar.client.api.PulsarClient;
import org.apache.pulsar.client.api.Schema;
import org.apache.pulsar.client.api.SubscriptionType;
import org.apache.pulsar.client.api.TopicMetadata;

/**
 * Asks a real broker which consumer gets message i, which has the key user-i and the partition i mod N. The arguments
 * are the broker, the topic, and then pairs of a subscription type and the lab's id for it.
 */
public final class PulsarSubscriptions {
    private static final int MESSAGES = 240;

    private PulsarSubscriptions() {}

    private static final class InTurn implements MessageRouter {
        private static final long serialVersionUID = 1;

        @Override
        public int choosePartition(Message<?> message, TopicMetadata topic) {
            return (Integer) message.getValue() % topic.numPartitions();
        }
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println("# pulsar " + PulsarVersion.getVersion());
        try (PulsarClient client = PulsarClient.builder().serviceUrl(arguments[0]).build()) {
            int partitions = client.getPartitionsForTopic(arguments[1], false).get().size();
            for (int at = 2; at < arguments.length; at += 2) {
                for (int consumers : List.of(2, 5, 11)) {
                    System.out.printf("subscription\t%s\t%d %d\t%s%n", arguments[at + 1], consumers, partitions,
                            receivers(client, arguments[1], SubscriptionType.valueOf(arguments[at]), consumers));
                }
            }
        }
    }

    private static String receivers(PulsarClient client, String topic, SubscriptionType type, int count) throws Exception {
        int[] receivers = new int[MESSAGES];
        CountDownLatch missing = new CountDownLatch(MESSAGES);
        List<Consumer<Integer>> consumers = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            consumers.add(client.newConsumer(Schema.INT32).topic(topic).subscriptionName(type + "-" + count)
                    .subscriptionType(type).consumerName("consumer" + (i + 1)).messageListener((consumer, message) -> {
                        receivers[message.getValue()] = index;
                        missing.countDown();
                    }).subscribe());
        }
        // A failover subscription waits a second before it changes its active consumer.
        Thread.sleep(3000);
        try (Producer<Integer> producer =
                client.newProducer(Schema.INT32).topic(topic).enableBatching(false).messageRouter(new InTurn()).create()) {
            for (int i = 0; i < MESSAGES; i++) {
                producer.newMessage().key("user-" + i).value(i).send();
            }
        }
        if (!missing.await(30, TimeUnit.SECONDS)) {
            throw new IllegalStateException(missing.getCount() + " messages did not arrive");
        }
        // Closing a consumer hands its messages to the others, so the answer is taken first.
        String answer = Arrays.stream(receivers).mapToObj(String::valueOf).collect(Collectors.joining(" "));
        for (Consumer<Integer> consumer : consumers) {
            consumer.close();
        }
        return answer;
    }
}
