#include "models/routing/spreaders.h"

#include "models/routing/java_batches.h"

#include <algorithm>
#include <random>
#include <utility>

namespace topicscope::spread {
namespace {

/// Picks random partitions. Avoids the standard distributions, which differ between libraries: a seed must give the
/// same result everywhere.
class RandomPartitions {
public:
    explicit RandomPartitions(const SenderContext& context)
        : m_engine(context.seed * 1'000'003 + context.sender), m_partitions(context.partitions)
    {
    }

    int pick() { return static_cast<int>(m_engine() % m_partitions); }

    /// Picks a partition other than the given one, unless the topic has only one partition.
    int pickOther(int partition)
    {
        return m_partitions < 2 ? 0
                                : static_cast<int>((partition + 1 + m_engine() % (m_partitions - 1)) % m_partitions);
    }

private:
    std::mt19937_64 m_engine;
    std::uint64_t m_partitions;
};

Spreader startRandom(const SenderContext& context)
{
    return [picker = RandomPartitions(context)](int, double) mutable { return picker.pick(); };
}

Spreader cycleFrom(int first, int partitions)
{
    return [next = first, partitions](int, double) mutable { return std::exchange(next, (next + 1) % partitions); };
}

Spreader startRoundRobin(const SenderContext& context)
{
    return cycleFrom(0, context.partitions);
}

Spreader startRoundRobinAnywhere(const SenderContext& context)
{
    return cycleFrom(RandomPartitions(context).pick(), context.partitions);
}

/// KAFKA-9965: a record that needs a new batch is partitioned a second time, and the first answer is lost.
Spreader startSkippingRoundRobin(const SenderContext& context)
{
    return [next = startRoundRobin(context),
            batches = JavaBatches(context, JavaBatches::Generation::Old)](int recordBytes, double timeMs) mutable {
        batches.advanceTo(timeMs);
        int partition = next(recordBytes, timeMs);
        if (!batches.hasRoom(partition, recordBytes)) {
            batches.closeAsFull(partition);
            partition = next(recordBytes, timeMs);
        }
        batches.append(partition, recordBytes);
        return partition;
    };
}

/// KIP-794 with equally fast brokers. Once batch.size bytes are sent, the switch waits for the open batch to close,
/// but never past twice that size.
Spreader startJavaSticky(const SenderContext& context)
{
    return [picker = RandomPartitions(context), batches = JavaBatches(context, JavaBatches::Generation::Current),
            partition = -1, sent = 0.0](int recordBytes, double timeMs) mutable {
        batches.advanceTo(timeMs);
        const bool batchClosed = partition >= 0 && !batches.hasRoom(partition, recordBytes);
        if (batchClosed) {
            batches.closeAsFull(partition);
        }
        if (partition < 0 || (sent >= batches.limit() && batchClosed) || sent >= 2 * batches.limit()) {
            partition = picker.pick();
            sent = 0;
        }
        sent += batches.append(partition, recordBytes);
        return partition;
    };
}

Spreader startBatchSticky(const SenderContext& context)
{
    return [picker = RandomPartitions(context), batches = JavaBatches(context, JavaBatches::Generation::Old),
            partition = -1](int recordBytes, double timeMs) mutable {
        batches.advanceTo(timeMs);
        if (partition < 0) {
            partition = picker.pick();
        } else if (!batches.hasRoom(partition, recordBytes)) {
            batches.closeAsFull(partition);
            partition = picker.pickOther(partition);
        }
        batches.append(partition, recordBytes);
        return partition;
    };
}

/// Python's sender thread comes for a batch a millisecond or two later than Java's.
Spreader startPythonBatchSticky(const SenderContext& context)
{
    SenderContext later = context;
    later.lingerMs = context.lingerMs.value_or(0) * 102 / 100 + 1;
    return startBatchSticky(later);
}

/// The 64 KiB are the partitioner's own, so the batch size plays no part.
Spreader startFranzSticky(const SenderContext& context)
{
    return
        [picker = RandomPartitions(context), partition = -1, sent = std::int64_t{0}](int recordBytes, double) mutable {
            constexpr int estimatedOverhead = 7;
            sent += recordBytes + estimatedOverhead;
            if (partition < 0 || sent >= 64 << 10) {
                partition = picker.pick();
                sent = recordBytes + estimatedOverhead;
            }
            return partition;
        };
}

Spreader startSingle(const SenderContext& context)
{
    return [partition = RandomPartitions(context).pick()](int, double) { return partition; };
}

Spreader startBySubtask(const SenderContext& context)
{
    return [partition = context.sender % context.partitions](int, double) { return partition; };
}

/// Routes by time alone, staying on each partition for ten publish delays.
Spreader startPulsarByClock(const SenderContext& context)
{
    return [first = RandomPartitions(context).pick(), partitions = context.partitions,
            stayMs = std::max(1, 10 * context.lingerMs.value_or(1))](int, double timeMs) {
        return static_cast<int>((static_cast<std::int64_t>(timeMs / stayMs) + first) % partitions);
    };
}

enum class PulsarClient { Cpp, Go };

/// Moves to the next partition when a batch is full or old. The C++ client moves before the size is reached. The Go
/// client moves after that, and checks the clock only every hundredth message.
template <PulsarClient client>
Spreader startPulsarByBatch(const SenderContext& context)
{
    return [next = startRoundRobinAnywhere(context), limit = context.batchBytes.value_or(128 << 10),
            delayMs = context.lingerMs.value_or(10), partition = -1, messages = 0, bytes = std::int64_t{0},
            openedMs = 0.0](int recordBytes, double timeMs) mutable {
        constexpr double roundingMs = 1e-6;
        const bool full = messages >= 1000 || bytes + (client == PulsarClient::Cpp ? recordBytes : 0) >= limit;
        const bool old =
            timeMs - openedMs + roundingMs >= delayMs && (client == PulsarClient::Cpp || messages % 100 == 0);
        if (partition < 0 || full || old) {
            partition = next(recordBytes, timeMs);
            messages = 0;
            bytes = 0;
            openedMs = timeMs;
        }
        ++messages;
        bytes += recordBytes;
        return partition;
    };
}

Spreader startLibrdkafkaSticky(const SenderContext& context)
{
    return [picker = RandomPartitions(context), stayMs = 2.0 * context.lingerMs.value_or(5), partition = 0,
            nextDrawMs = 0.0](int, double timeMs) mutable {
        if (timeMs >= nextDrawMs) {
            partition = picker.pick();
            nextDrawMs = timeMs + stayMs;
        }
        return partition;
    };
}

} // namespace

const SpreadRule random{"random for each record", startRandom};
const SpreadRule javaSticky{"sticky for batch.size bytes", startJavaSticky};
const SpreadRule librdkafkaSticky{"sticky for twice linger.ms", startLibrdkafkaSticky};

const SpreadRule batchSticky{"sticky for one batch", startBatchSticky};
const SpreadRule pythonBatchSticky{"sticky for one batch", startPythonBatchSticky};
const SpreadRule franzSticky{"sticky for 64 KiB", startFranzSticky};
const SpreadRule roundRobin{"round robin", startRoundRobin, false};
const SpreadRule roundRobinAnywhere{"round robin from a random start", startRoundRobinAnywhere};
const SpreadRule skippingRoundRobin{"round robin that skips at each new batch", startSkippingRoundRobin};
const SpreadRule single{"one random partition a producer", startSingle, true, true};
const SpreadRule bySubtask{"subtask mod partitions", startBySubtask, false, true};
const SpreadRule pulsarByClock{"next partition every ten publish delays", startPulsarByClock};
const SpreadRule pulsarByBatch{"next partition for each batch", startPulsarByBatch<PulsarClient::Cpp>};
const SpreadRule pulsarGoByBatch{"next partition for each batch, timed every 100 messages",
                                 startPulsarByBatch<PulsarClient::Go>};

} // namespace topicscope::spread
