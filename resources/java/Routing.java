import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.HostResolver;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.network.Selectable;
import org.apache.kafka.common.utils.Utils;

/**
 * Sends a producer's connections along the connection's route. Kafka's client has no setting for that, so its resolver
 * and its selector are replaced in the running producer.
 */
final class Routing {
    private static final byte[] LOOPBACK = {127, 0, 0, 1};

    /** Where to connect for each advertised host:port. Empty for a direct connection. */
    private final Map<String, Object> targets;

    Routing(Map<String, Object> targets) {
        this.targets = targets;
    }

    KafkaProducer<Object, Object> open(
            Map<String, Object> settings, Function<Map<String, Object>, KafkaProducer<Object, Object>> create) {
        if (targets.isEmpty()) {
            return create.apply(settings);
        }
        // A new producer connects at once. Until its route is in place, it waits on a port that never answers.
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByAddress(LOOPBACK))) {
            Map<String, Object> held = new HashMap<>(settings);
            held.put("bootstrap.servers", "127.0.0.1:" + silent.getLocalPort());
            KafkaProducer<Object, Object> producer = create.apply(held);
            reroute(producer, (String) settings.get("bootstrap.servers"));
            return producer;
        } catch (IOException | ReflectiveOperationException failed) {
            throw new IllegalStateException("this version of kafka-clients, which cannot follow a route: " + failed);
        }
    }

    private void reroute(KafkaProducer<?, ?> producer, String servers) throws ReflectiveOperationException {
        Object client = read(read(producer, "sender"), "client");
        Object states = read(client, "connectionStates");
        Object selector = read(client, "selector");
        HostResolver noLookup = host -> new InetAddress[] {InetAddress.getByAddress(host, LOOPBACK)};
        field(client, "selector").set(client, Proxy.newProxyInstance(getClass().getClassLoader(),
                new Class<?>[] {Selectable.class}, (proxy, method, arguments) -> forward(selector, method, arguments)));
        field(states, "hostResolver").set(states, noLookup);
        ((Metadata) read(producer, "metadata")).bootstrap(Arrays.stream(servers.split(","))
                .map(server -> InetSocketAddress.createUnresolved(Utils.getHost(server), Utils.getPort(server)))
                .toList());
    }

    private Object forward(Object selector, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("connect")) {
            arguments[1] = targetOf((InetSocketAddress) arguments[1]);
        }
        try {
            return method.invoke(selector, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    /** The result keeps the advertised name, which TLS and Kerberos then go by. */
    private InetSocketAddress targetOf(InetSocketAddress named) throws UnknownHostException {
        String address = Utils.formatAddress(named.getHostString(), named.getPort());
        if (!(targets.get(address) instanceof String target)) {
            throw new UnknownHostException(address + " was no broker when the run began, so it has no route.");
        }
        byte[] host = InetAddress.getByName(Utils.getHost(target)).getAddress();
        return new InetSocketAddress(InetAddress.getByAddress(named.getHostString(), host), Utils.getPort(target));
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static Object read(Object owner, String name) throws ReflectiveOperationException {
        return field(owner, name).get(owner);
    }
}
