import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** What one trial sends. models/lab/java_producers.cpp writes these fields in this order. */
final class RunPlan {
    record Content(byte[] value, List<Frames.Header> headers) {}

    final Map<String, Object> settings;
    final String topic;
    final int threads;
    final int producers;
    /** Records a second over all threads, or 0 for no limit. */
    final int rate;
    final long maxRecords;
    /** 0 for no limit. */
    final long maxMillis;
    final int runId;
    final String stampHeader;
    final int valueBytes;
    final byte[] filler;
    final String keyEncoding;
    final byte[][] keys;
    final int[] keyOfRecord;
    /** Empty if the producer picks the partitions. */
    final int[] partitionOfRecord;
    /** Empty if each value is a stamp and filler. */
    final List<Content> contents = new ArrayList<>();

    RunPlan(Frames.Reader frame) {
        settings = frame.settings();
        topic = frame.text();
        threads = frame.number();
        producers = frame.number();
        rate = frame.number();
        maxRecords = frame.longNumber();
        maxMillis = frame.longNumber();
        runId = frame.number();
        stampHeader = frame.text();
        valueBytes = frame.number();
        filler = frame.bytes();
        keyEncoding = frame.text();
        keys = new byte[frame.number()][];
        Arrays.setAll(keys, index -> frame.bytes());
        keyOfRecord = new int[frame.number()];
        Arrays.setAll(keyOfRecord, index -> frame.number());
        partitionOfRecord = new int[frame.number()];
        Arrays.setAll(partitionOfRecord, index -> frame.number());
        for (int left = frame.number(); left > 0; left--) {
            contents.add(new Content(frame.bytes(), frame.headers()));
        }
    }
}
