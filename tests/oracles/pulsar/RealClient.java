import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.EnumValue;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;
import org.apache.pulsar.client.admin.PulsarAdmin;
import org.apache.pulsar.client.api.*;
import org.apache.pulsar.client.api.schema.SchemaDefinition;
import org.apache.pulsar.common.naming.TopicName;
import org.apache.pulsar.common.policies.data.AuthAction;
import org.apache.pulsar.common.policies.data.TenantInfo;
import org.apache.pulsar.common.schema.KeyValue;
import org.apache.pulsar.common.schema.KeyValueEncodingType;

/** Pulsar's own Java client and admin, driven by one JSON request a line. Takes the URL, and a token if needed. */
public class RealClient {
    record Subscribed(List<Consumer<byte[]>> consumers, BlockingQueue<Map<String, Object>> received) {}

    public static class Order {
        public String id = "o-1";
        public int amount = 4711;

        @Override public String toString() {
            return id + " " + amount;
        }
    }

    /** A later version of the same record. */
    public static class CommentedOrder extends Order {
        public String comment = "new";
    }

    /** A schema, and a value to send under it. */
    record Typed<T>(Schema<T> schema, T value) {
        static Typed<?> of(String kind) {
            var message = EnumValue.newBuilder().setName("o-1").setNumber(4711).build();
            var order = Schema.AVRO(Order.class);
            return switch (kind) {
                case "avro" -> new Typed<>(order, new Order());
                case "avro-with-comment" -> new Typed<>(Schema.AVRO(SchemaDefinition.<CommentedOrder>builder()
                    .withJsonDef(new String(Schema.AVRO(CommentedOrder.class).getSchemaInfo().getSchema(), StandardCharsets.UTF_8)
                        .replace("CommentedOrder", "Order")).build()), new CommentedOrder());
                case "json" -> new Typed<>(Schema.JSON(Order.class), new Order());
                case "protobuf" -> new Typed<>(Schema.PROTOBUF(EnumValue.class), message);
                case "protobuf-native" -> new Typed<>(Schema.PROTOBUF_NATIVE(EnumValue.class), message);
                case "pair" -> new Typed<>(Schema.KeyValue(Schema.STRING, order), new KeyValue<>("k", new Order()));
                case "separated-pair" -> new Typed<>(Schema.KeyValue(Schema.INT32, order, KeyValueEncodingType.SEPARATED),
                    new KeyValue<>(71, new Order()));
                case "int32" -> new Typed<>(Schema.INT32, 4711);
                case "double" -> new Typed<>(Schema.DOUBLE, 4711.5);
                default -> throw new IllegalArgumentException("No such kind");
            };
        }

        void send(String topic, boolean batched) throws Exception {
            try (var producer = client.newProducer(schema).topic(topic).enableBatching(batched).create()) {
                producer.send(value);
            }
        }

        List<String> readAll(String topic) throws Exception {
            try (var reader = client.newReader(schema).topic(topic).startMessageId(MessageId.earliest).create()) {
                var values = new ArrayList<String>();
                while (reader.hasMessageAvailable()) {
                    values.add(reader.readNext().getValue().toString());
                }
                return values;
            }
        }
    }

    static PulsarClient client;
    static PulsarAdmin admin;
    static final Map<String, Subscribed> subscriptions = new HashMap<>();

    public static void main(String[] arguments) throws Exception {
        var clientBuilder = PulsarClient.builder().serviceUrl(arguments[0]);
        var adminBuilder = PulsarAdmin.builder().serviceHttpUrl(arguments[0]);
        if (arguments.length > 1) {
            clientBuilder.authentication(AuthenticationFactory.token(arguments[1]));
            adminBuilder.authentication(AuthenticationFactory.token(arguments[1]));
        }
        client = clientBuilder.build();
        admin = adminBuilder.build();
        var json = new ObjectMapper();
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; System.out.flush()) {
            try {
                System.out.write(json.writeValueAsBytes(Collections.singletonMap("result", answer(json.readTree(line)))));
            } catch (Exception failure) {
                System.out.write(json.writeValueAsBytes(Map.of("error", failure.toString())));
            }
            System.out.write('\n');
        }
        System.exit(0);
    }

    static Object answer(JsonNode request) throws Exception {
        String topic = request.path("topic").asText();
        String name = request.path("name").asText();
        switch (request.path("do").asText()) {
            case "create" -> {
                if (request.path("partitions").asInt() > 0) {
                    admin.topics().createPartitionedTopic(topic, request.path("partitions").asInt());
                } else {
                    admin.topics().createNonPartitionedTopic(topic);
                }
            }
            case "namespace" -> {
                var tenant = TenantInfo.builder().allowedClusters(Set.of("standalone")).build();
                admin.tenants().createTenant(name.split("/")[0], tenant);
                admin.namespaces().createNamespace(name);
            }
            case "grant" -> admin.namespaces().grantPermissionOnNamespace(name, "limited", Set.of(AuthAction.consume));
            case "compact" -> admin.topics().triggerCompaction(topic);
            case "unload" -> admin.topics().unload(topic);
            case "close" -> {
                for (var consumer : subscriptions.remove(name).consumers()) {
                    consumer.close();
                }
            }
            case "subscribe" -> subscribe(request);
            case "send-typed" -> Typed.of(request.path("kind").asText()).send(topic, request.path("batched").asBoolean());
            case "read-typed" -> { return Typed.of(request.path("kind").asText()).readAll(topic); }
            case "partitions" -> { return admin.topics().getPartitionedTopicMetadata(topic).partitions; }
            case "topics" -> { return new TreeSet<>(admin.topics().getList(name)); }
            case "stats" -> { return admin.topics().getPartitionedStats(topic, true); }
            case "send" -> { return send(request); }
            case "receive" -> { return receive(subscriptions.get(name), request.path("count").asInt()); }
            default -> throw new IllegalArgumentException("No such request");
        }
        return null;
    }

    /** Gives each message's id. */
    static List<String> send(JsonNode request) throws Exception {
        var builder = client.newProducer().topic(request.path("topic").asText())
            .hashingScheme(HashingScheme.valueOf(request.path("hash").asText("JavaStringHash")))
            .compressionType(CompressionType.valueOf(request.path("compression").asText("NONE")))
            .enableBatching(request.has("batch")).batchingMaxMessages(request.path("batch").asInt(1))
            .batchingMaxPublishDelay(1, TimeUnit.MINUTES).blockIfQueueFull(true)
            .enableChunking(request.has("chunk")).chunkMaxMessageSize(request.path("chunk").asInt(-1));
        try (var producer = builder.create()) {
            var sent = new ArrayList<CompletableFuture<MessageId>>();
            for (JsonNode each : request.path("messages")) {
                var message = producer.newMessage();
                message.value(each.path("value").isNull() ? null : each.path("value").asText().getBytes(StandardCharsets.UTF_8));
                if (each.has("key")) {
                    message.key(each.path("key").asText());
                }
                if (each.has("event_time")) {
                    message.eventTime(each.path("event_time").asLong());
                }
                each.path("properties").properties().forEach(pair -> message.property(pair.getKey(), pair.getValue().asText()));
                sent.add(message.sendAsync());
            }
            producer.flush();
            return sent.stream().map(id -> id.join().toString()).toList();
        }
    }

    static void subscribe(JsonNode request) throws Exception {
        var subscribed = new Subscribed(new ArrayList<>(), new LinkedBlockingQueue<>());
        for (int index = 0; index < request.path("consumers").asInt(1); ++index) {
            int number = index;
            subscribed.consumers().add(client.newConsumer().topic(request.path("topic").asText())
                .subscriptionName(request.path("name").asText()).consumerName("consumer" + (index + 1))
                .subscriptionType(SubscriptionType.valueOf(request.path("type").asText("Exclusive")))
                .subscriptionInitialPosition(SubscriptionInitialPosition.Earliest)
                .acknowledgmentGroupTime(0, TimeUnit.SECONDS)
                .messageListener((consumer, message) -> {
                    if (request.path("acknowledge").asBoolean(true) && !request.path("stuck").asText("?").equals(message.getKey())) {
                        consumer.acknowledgeAsync(message);
                    }
                    subscribed.received().add(describe(number, message));
                })
                .subscribe());
        }
        subscriptions.put(request.path("name").asText(), subscribed);
    }

    static Map<String, Object> describe(int consumer, Message<byte[]> message) {
        var fields = new HashMap<String, Object>();
        fields.put("consumer", consumer);
        fields.put("partition", TopicName.getPartitionIndex(message.getTopicName()));
        fields.put("id", message.getMessageId().toString());
        fields.put("key", message.getKey());
        fields.put("value", message.getData() == null ? null : new String(message.getData(), StandardCharsets.UTF_8));
        fields.put("properties", message.getProperties());
        fields.put("event_time", message.getEventTime());
        return fields;
    }

    static List<Map<String, Object>> receive(Subscribed subscribed, int count) throws Exception {
        var messages = new ArrayList<Map<String, Object>>();
        while (messages.size() < count) {
            messages.add(Objects.requireNonNull(subscribed.received().poll(30, TimeUnit.SECONDS), "after " + messages.size()));
        }
        return messages;
    }
}
