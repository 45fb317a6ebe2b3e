import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.utils.AppInfoParser;

/** Sends one trial with Kafka's own producer, and reports on it until it ends or Topicscope closes the input. */
public final class ProducerHost {
    private static final int STAMP_BYTES = 24;
    private static final int REPORTS_A_SECOND = 5;

    /** A fault of the user's class that Kafka's producer does not name. */
    private static final class ClassFault extends RuntimeException {
        private static final long serialVersionUID = 1;

        ClassFault(String what, StackTraceElement[] place) {
            super(what);
            setStackTrace(place);
        }

        @Override
        public String toString() {
            return getMessage();
        }
    }

    private final RunPlan plan;
    private final List<KafkaProducer<Object, Object>> producers = new ArrayList<>();
    private final List<Deliveries> deliveries = new ArrayList<>();
    private final AtomicLongArray sentByThread;
    private final int[] nextSequence;
    private final Object[] keyLocks = new Object[256];
    private final CountDownLatch running;
    private final Thread[] senders;
    /** For each thread, what it had sent at the last report, and for how many reports it has been in the class since. */
    private final long[] sentAtLastReport;
    private final int[] reportsInClass;
    private int partitions;
    private long requestsBefore;
    private long requests;
    private int connections;
    private long startedNanos;
    private volatile long endedNanos;
    private volatile boolean stopped;
    private volatile Throwable failure;

    private ProducerHost(RunPlan plan) {
        this.plan = plan;
        sentByThread = new AtomicLongArray(plan.threads);
        nextSequence = new int[plan.keys.length];
        running = new CountDownLatch(plan.threads);
        senders = new Thread[plan.threads];
        sentAtLastReport = new long[plan.threads];
        reportsInClass = new int[plan.threads];
        Arrays.setAll(keyLocks, index -> new Object());
    }

    /** The argument is the number of seconds that one call to a user's class may take. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Frames frames = new Frames();
        Frames.Reader first = frames.receive();
        HandedTokens.take(first);
        Routing routing = new Routing(first.settings());
        ProducerHost host = new ProducerHost(new RunPlan(first));
        try {
            host.connect(routing);
            host.run(frames, Integer.parseInt(arguments[0]));
        } catch (RuntimeException | LinkageError thrown) {
            host.failure = thrown;
        }
        frames.send(host.report(true));
        Runtime.getRuntime().halt(0);
    }

    private void connect(Routing routing) {
        for (int i = 0; i < plan.producers; i++) {
            producers.add(routing.open(plan.settings,
                    settings -> new KafkaProducer<>(settings, ProducerHost::serialize, ProducerHost::serialize)));
            deliveries.add(new Deliveries());
            partitions = producers.get(i).partitionsFor(plan.topic).size();
        }
        requestsBefore = requestsSoFar();
    }

    private static byte[] serialize(String topic, Object object) {
        if (object instanceof Integer number) {
            return ByteBuffer.allocate(4).putInt(number).array();
        }
        if (object instanceof Long number) {
            return ByteBuffer.allocate(8).putLong(number).array();
        }
        return object instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : (byte[]) object;
    }

    private void run(Frames frames, int callSeconds) throws IOException, InterruptedException {
        new Thread(() -> followInput(frames)).start();
        startedNanos = System.nanoTime();
        for (int i = 0; i < plan.threads; i++) {
            int thread = i;
            senders[thread] = new Thread(() -> {
                try {
                    send(thread);
                } catch (RuntimeException | LinkageError | StackOverflowError thrown) {
                    failure = stopped ? failure : thrown;
                    stopped = true;
                } finally {
                    endedNanos = System.nanoTime();
                    running.countDown();
                }
            });
            senders[thread].start();
        }
        do {
            frames.send(report(false));
        } while (!running.await(1000 / REPORTS_A_SECOND, TimeUnit.MILLISECONDS) && !stopIfClassHangs(callSeconds));
        if (stopped) {
            discardQueued();
        }
    }

    /** Counts reports, so that a pause of the whole machine is not blamed on the class. */
    private boolean stopIfClassHangs(int callSeconds) {
        for (int thread = 0; thread < senders.length; thread++) {
            long sent = sentByThread.get(thread);
            List<StackTraceElement> stack =
                    sent == sentAtLastReport[thread] ? List.of(senders[thread].getStackTrace()) : List.of();
            sentAtLastReport[thread] = sent;
            boolean inClass = stack.stream().anyMatch(frame ->
                    frame.getClassName().equals(KafkaProducer.class.getName()) && frame.getMethodName().equals("partition"));
            reportsInClass[thread] = inClass ? reportsInClass[thread] + 1 : 0;
            if (reportsInClass[thread] > callSeconds * REPORTS_A_SECOND) {
                failure = new ClassFault("a call to the class that ran for over " + callSeconds + " s.",
                        stack.toArray(StackTraceElement[]::new));
                endedNanos = System.nanoTime();
                stopped = true;
                return true;
            }
        }
        return false;
    }

    /** Kafka's producer lets a record for a partition that does not exist expire, as if a broker had not answered. */
    private Exception causeOf(RecordMetadata stored, Exception error) {
        if (error == null || stored == null || stored.partition() < partitions) {
            return error;
        }
        String what = "the class's answer " + stored.partition() + ", which is not a partition.";
        failure = new ClassFault(what, new StackTraceElement[0]);
        stopped = true;
        return new InvalidPartitionsException(what);
    }

    /** Each later frame is a new token, and the end of the input is a stop. */
    private void followInput(Frames frames) {
        try {
            for (Frames.Reader frame; (frame = frames.receive()) != null; ) {
                HandedTokens.take(frame);
            }
        } catch (IOException broken) {
            broken.printStackTrace();
        }
        stopped = true;
        discardQueued();
    }

    /** Waits briefly for the requests in flight, so that their records' real outcomes are counted. */
    private void discardQueued() {
        readMetrics();
        producers.parallelStream().forEach(producer -> producer.close(Duration.ofMillis(300)));
    }

    private void send(int thread) {
        KafkaProducer<Object, Object> producer = producers.get(thread % producers.size());
        Deliveries outcomes = deliveries.get(thread % producers.size());
        long lastNanos = plan.maxMillis > 0 ? plan.maxMillis * 1_000_000 : Long.MAX_VALUE;
        for (long number = thread; number < plan.maxRecords; number += plan.threads) {
            long dueNanos = plan.rate > 0 ? number * 1_000_000_000L / plan.rate : 0;
            if (Math.max(dueNanos, System.nanoTime() - startedNanos) >= lastNanos || !waitUntil(dueNanos)) {
                break;
            }
            int position = (int) (number % plan.keyOfRecord.length);
            int keyIndex = plan.keyOfRecord[position];
            // The lock hands each key's records to the producers in order, so only they can reorder the records.
            synchronized (plan.keys[keyIndex] == null ? Thread.currentThread() : keyLocks[keyIndex % keyLocks.length]) {
                ProducerRecord<Object, Object> record = recordAt(number, position, keyIndex);
                long sentNanos = System.nanoTime();
                producer.send(record, (stored, error) -> outcomes.count(sentNanos, causeOf(stored, error)));
            }
            sentByThread.incrementAndGet(thread);
        }
        if (!stopped) {
            producer.flush();
        }
    }

    /** Returns false on a stop. */
    private boolean waitUntil(long dueNanos) {
        for (long left; !stopped && (left = dueNanos - (System.nanoTime() - startedNanos)) > 0; ) {
            LockSupport.parkNanos(Math.min(left, 50_000_000));
        }
        return !stopped;
    }

    private ProducerRecord<Object, Object> recordAt(long number, int position, int keyIndex) {
        byte[] stamped = new byte[plan.contents.isEmpty() ? plan.valueBytes : STAMP_BYTES];
        int[] stamp = {plan.runId, keyIndex, plan.keys[keyIndex] == null ? 0 : nextSequence[keyIndex]++};
        for (int digit = 0; digit < STAMP_BYTES; digit++) {
            stamped[digit] = (byte) Character.forDigit(stamp[digit / 8] >>> (28 - digit % 8 * 4) & 15, 16);
        }
        Integer partition = plan.partitionOfRecord.length > 0 ? Integer.valueOf(plan.partitionOfRecord[position]) : null;
        Object key = Frames.objectOf(plan.keys[keyIndex], plan.keyEncoding);
        if (plan.contents.isEmpty()) {
            int length = stamped.length - STAMP_BYTES;
            int from = (int) (number * length % (plan.filler.length - length));
            System.arraycopy(plan.filler, from, stamped, STAMP_BYTES, length);
            return new ProducerRecord<>(plan.topic, partition, key, stamped);
        }
        RunPlan.Content content = plan.contents.get(position);
        ProducerRecord<Object, Object> record =
                new ProducerRecord<>(plan.topic, partition, key, Frames.objectOf(content.value(), "utf8"));
        content.headers().forEach(header -> record.headers().add(header.name(), header.value()));
        record.headers().add(plan.stampHeader, stamped);
        return record;
    }

    private long total(String metric) {
        return (long) producers.stream().flatMap(producer -> producer.metrics().entrySet().stream())
                .filter(each -> each.getKey().name().equals(metric) && each.getKey().group().equals("producer-metrics"))
                .mapToDouble(each -> ((Number) each.getValue().metricValue()).doubleValue()).sum();
    }

    /** Each new connection starts with one request for the broker's versions, which carries no records. */
    private long requestsSoFar() {
        return total("request-total") - total("connection-creation-total");
    }

    /** A closed producer has no metrics, so the largest figures stand. */
    private synchronized void readMetrics() {
        requests = Math.max(requests, requestsSoFar() - requestsBefore);
        connections = Math.max(connections, (int) total("connection-count"));
    }

    private Frames.Writer report(boolean finished) throws IOException {
        readMetrics();
        long nanos = startedNanos == 0 ? 0 : (finished ? endedNanos : System.nanoTime()) - startedNanos;
        Frames.Writer frame = new Frames.Writer().number(finished ? 1 : 0).text(AppInfoParser.getVersion())
                .longNumber(nanos).longNumber(requests).number(connections);
        for (int thread = 0; thread < plan.threads; thread++) {
            frame.longNumber(sentByThread.get(thread));
        }
        frame.number(deliveries.size());
        for (Deliveries each : deliveries) {
            each.writeTo(frame);
        }
        Throwable cause = failure;
        while (cause != null && cause.getCause() != null) {
            cause = cause.getCause();
        }
        return frame.text(cause == null ? "" : cause.toString()).text(failure == null ? "" : Frames.traceOf(failure));
    }
}
