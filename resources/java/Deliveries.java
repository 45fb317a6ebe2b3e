import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;

/** Counts the outcomes and the latencies of one producer's records. */
final class Deliveries {
    /** Latencies are counted by their logarithm, each to within 1%. */
    private static final int BUCKETS_PER_UNIT = 64;

    private final long[] latencies = new long[22 * BUCKETS_PER_UNIT];
    private final Map<Class<?>, Long> failureCounts = new HashMap<>();
    private final Map<Class<?>, Exception> firstFailures = new HashMap<>();

    synchronized void count(long sentNanos, Exception error) {
        if (error != null) {
            failureCounts.merge(error.getClass(), 1L, Long::sum);
            firstFailures.putIfAbsent(error.getClass(), error);
            return;
        }
        long bucket = Math.round(Math.log(1 + (System.nanoTime() - sentNanos) / 1000.0) * BUCKETS_PER_UNIT);
        latencies[(int) Math.min(bucket, latencies.length - 1)]++;
    }

    synchronized void writeTo(Frames.Writer frame) throws IOException {
        List<Integer> used = IntStream.range(0, latencies.length)
                .filter(bucket -> latencies[bucket] > 0).boxed().toList();
        frame.number(used.size());
        for (int bucket : used) {
            frame.longNumber(Math.round(Math.exp((double) bucket / BUCKETS_PER_UNIT)) - 1).longNumber(latencies[bucket]);
        }
        frame.number(firstFailures.size());
        for (Exception error : firstFailures.values()) {
            boolean refused = error instanceof BufferExhaustedException
                    || error instanceof ApiException && !(error instanceof RetriableException);
            frame.text(error.getClass().getSimpleName()).text(String.valueOf(error.getMessage())).number(refused ? 0 : 1)
                    .longNumber(failureCounts.get(error.getClass()));
        }
    }
}
