import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Asks a user's class for each record's partition. models/lab/child_router.h describes the messages. */
public final class RouteHost {
    private final Frames frames = new Frames();
    private final List<Integer> answers = new ArrayList<>();
    private final Thread caller = Thread.currentThread();
    private String kind = "";
    /** Odd while the user's code runs. Only the calling thread writes it. */
    private volatile long steps;

    private RouteHost() {}

    /** The argument is the number of seconds that one call may take. */
    public static void main(String[] arguments) throws IOException {
        RouteHost host = new RouteHost();
        new Thread(() -> host.watch(Integer.parseInt(arguments[0]))).start();
        try {
            host.serve();
        } catch (InvocationTargetException wrapper) {
            host.explain(wrapper.getCause());
        } catch (ReflectiveOperationException | LinkageError | RuntimeException thrown) {
            host.explain(thrown);
        } finally {
            // The class may have started threads of its own.
            Runtime.getRuntime().halt(0);
        }
    }

    private void serve() throws IOException, ReflectiveOperationException {
        Frames.Reader first = frames.receive();
        Routers.Setup setup = new Routers.Setup(first.text(), first.text(), first.number(), first.number(),
                first.number(), first.text(), first.settings());
        Class<?> type;
        try {
            type = Class.forName(setup.className(), false, RouteHost.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            reply(false, "The class path has no class " + setup.className() + ".", "",
                    "Give the full name with its package, and a nested class as Outer$Inner.");
            return;
        }
        if (Routers.kindOf(type) == null) {
            reply(false, setup.className() + " is not a partitioner.", "",
                    "It must be a Kafka Partitioner, a Flink KafkaPartitioner or a Pulsar MessageRouter.");
            return;
        }
        kind = Routers.kindOf(type);
        Map<Integer, Routers.Router> routers = new HashMap<>();
        for (Frames.Reader records; (records = frames.receive()) != null; reply(false, "", "", "")) {
            for (int left = records.number(); left > 0; left--) {
                int sender = records.number();
                steps++;
                if (!routers.containsKey(sender)) {
                    routers.put(sender, Routers.open(type, setup, sender));
                }
                int partition = routers.get(sender).route(records.bytes(), records.bytes(), records.headers());
                steps++;
                synchronized (this) {
                    answers.add(partition);
                }
            }
        }
    }

    private void explain(Throwable thrown) throws IOException {
        if (thrown instanceof NoClassDefFoundError) {
            reply(false, "The class needs " + String.valueOf(thrown.getMessage()).replace('/', '.')
                    + ", which is not on the class path.", Frames.traceOf(thrown), "Add the jar that has it.");
        } else if (thrown instanceof NoSuchMethodException && thrown.getMessage().endsWith("<init>()")) {
            reply(false, "The class has no constructor without arguments.", "",
                    "Name a subclass whose constructor passes your arguments on.");
        } else if (thrown instanceof UnsupportedClassVersionError) {
            reply(false, "The class was compiled for a newer Java than " + Runtime.version().feature() + ".",
                    thrown.getMessage(), "Put a newer java first on the PATH.");
        } else {
            reply(false, "The class threw " + thrown.toString().lines().findFirst().orElse(""), Frames.traceOf(thrown), "");
        }
    }

    /** Counts ticks, so that a pause of the whole machine is not blamed on the class. */
    private void watch(int seconds) {
        try {
            long seen = 0;
            for (int ticks = 0; ticks < seconds * 10; seen = steps) {
                Thread.sleep(100);
                ticks = steps == seen && seen % 2 == 1 ? ticks + 1 : 0;
            }
            Throwable place = new Throwable();
            place.setStackTrace(caller.getStackTrace());
            reply(true, "The class was stopped: one call ran for over " + seconds + " s.",
                    Frames.traceOf(place).replaceFirst(".*", "It was running here:"),
                    "Look for an endless loop, or a call that waits.");
        } catch (InterruptedException | IOException ended) {
            ended.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }

    private synchronized void reply(boolean timedOut, String summary, String detail, String advice) throws IOException {
        Frames.Writer frame = new Frames.Writer().number(answers.size());
        for (int partition : answers) {
            frame.number(partition);
        }
        answers.clear();
        frames.send(frame.text(kind).number(timedOut ? 1 : 0).text(summary).text(detail).text(advice));
    }
}
