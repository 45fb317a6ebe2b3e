import org.apache.pulsar.client.api.Message;
import org.apache.pulsar.client.api.MessageRouter;
import org.apache.pulsar.client.api.TopicMetadata;

/** Routes by the property "tenant" if there is one, and else by the key's length. */
public final class TeamPulsarRouter implements MessageRouter {
    private static final long serialVersionUID = 1;

    @Override
    public int choosePartition(Message<?> message, TopicMetadata topic) {
        int number = message.hasProperty("tenant") ? Integer.parseInt(message.getProperty("tenant")) : message.getKey().length();
        return number % topic.numPartitions();
    }
}
