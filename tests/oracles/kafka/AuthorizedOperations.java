import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;

/** Takes CLIENT.PROPERTIES and topics. Prints what the broker's authorizer lets that login do to each topic. */
public final class AuthorizedOperations {
    private AuthorizedOperations() {}

    public static void main(String[] arguments) throws Exception {
        Properties settings = new Properties();
        try (Reader file = Files.newBufferedReader(Path.of(arguments[0]))) {
            settings.load(file);
        }
        List<String> topics = List.of(arguments).subList(1, arguments.length);
        try (Admin admin = Admin.create(settings)) {
            var options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
            var described = admin.describeTopics(topics, options).topicNameValues();
            for (String topic : topics) {
                try {
                    var operations = described.get(topic).get().authorizedOperations();
                    System.out.println(topic + " " + operations.stream().map(Enum::name).sorted().toList());
                } catch (ExecutionException refusal) {
                    System.out.println(topic + " " + refusal.getCause().getClass().getSimpleName());
                }
            }
        }
    }
}
