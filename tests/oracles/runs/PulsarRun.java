import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.pulsar.PulsarVersion;
import org.apache.pulsar.client.api.CompressionType;
import org.apache.pulsar.client.api.MessageId;
import org.apache.pulsar.client.api.MessageIdAdv;
import org.apache.pulsar.client.api.MessageRoutingMode;
import org.apache.pulsar.client.api.Producer;
import org.apache.pulsar.client.api.PulsarClient;

/** Sends keyless messages with Pulsar's Java client. record.py describes the input. */
public final class PulsarRun {
    private PulsarRun() {}

    public static void main(String[] arguments) throws Exception {
        List<String> values = Files.readAllLines(Path.of(arguments[2]));
        System.out.println("pulsar-client " + PulsarVersion.getVersion());
        try (PulsarClient client = PulsarClient.builder().serviceUrl(arguments[0]).build()) {
            for (Scanner plan = new Scanner(System.in); plan.hasNext(); ) {
                String id = plan.next();
                try (Producer<byte[]> producer = client.newProducer().topic(arguments[1])
                        .enableBatching(!id.endsWith("unbatched"))
                        .messageRoutingMode(id.endsWith("single")
                                ? MessageRoutingMode.SinglePartition : MessageRoutingMode.RoundRobinPartition)
                        .batchingMaxBytes(plan.nextInt())
                        .batchingMaxPublishDelay(plan.nextInt(), TimeUnit.MILLISECONDS)
                        .compressionType(CompressionType.valueOf(plan.next().toUpperCase()))
                        .create()) {
                    System.out.println(send(producer, values, plan.nextInt(), plan.nextInt()));
                }
            }
        }
    }

    private static String send(Producer<byte[]> producer, List<String> values, int rate, int count) {
        List<CompletableFuture<MessageId>> sent = new ArrayList<>();
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            LockSupport.parkNanos(start + i * 1_000_000_000L / rate - System.nanoTime());
            sent.add(producer.sendAsync(values.get(i % values.size()).getBytes(StandardCharsets.UTF_8)));
        }
        return sent.stream().map(each -> String.valueOf(((MessageIdAdv) each.join()).getPartitionIndex()))
                .collect(Collectors.joining(" "));
    }
}
