#include "models/routing/spreaders.h"

#include <algorithm>
#include <random>
#include <unordered_map>
#include <utility>

namespace topicscope::spread {
namespace {

constexpr int javaBatchBytes = 16'384;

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

/// The batch that a producer is filling for one partition.
struct Batch {
    std::int64_t limit;
    double lingerMs;
    std::int64_t bytes = 0;
    double openedMs = 0;

    Batch(const SenderContext& context, int defaultLingerMs)
        : limit(context.batchBytes.value_or(javaBatchBytes)), lingerMs(context.lingerMs.value_or(defaultLingerMs))
    {
    }

    [[nodiscard]] bool takes(int recordBytes, double timeMs) const
    {
        // With no linger, a batch still stays open until the sender thread comes for it.
        return bytes > 0 && bytes + recordBytes <= limit && timeMs - openedMs < std::max(lingerMs, 0.5);
    }

    void append(int recordBytes, double timeMs)
    {
        if (!takes(recordBytes, timeMs)) {
            bytes = 0;
            openedMs = timeMs;
        }
        bytes += recordBytes;
    }
};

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
    return [next = startRoundRobin(context), fresh = Batch(context, 0),
            batches = std::unordered_map<int, Batch>()](int recordBytes, double timeMs) mutable {
        int partition = next(recordBytes, timeMs);
        if (const auto open = batches.find(partition);
            open == batches.end() || !open->second.takes(recordBytes, timeMs)) {
            partition = next(recordBytes, timeMs);
        }
        batches.try_emplace(partition, fresh).first->second.append(recordBytes, timeMs);
        return partition;
    };
}

/// KIP-794 with equally fast brokers. Once batch.size bytes are sent, the switch waits for the open batch to close,
/// but never past twice that size.
Spreader startJavaSticky(const SenderContext& context)
{
    return [picker = RandomPartitions(context), batch = Batch(context, 5), partition = -1,
            sent = std::int64_t{0}](int recordBytes, double timeMs) mutable {
        if (partition < 0 || (sent >= batch.limit && !batch.takes(recordBytes, timeMs)) || sent >= 2 * batch.limit) {
            partition = picker.pick();
            sent = batch.bytes = 0;
        }
        sent += recordBytes;
        batch.append(recordBytes, timeMs);
        return partition;
    };
}

Spreader startBatchSticky(const SenderContext& context)
{
    return [picker = RandomPartitions(context), batch = Batch(context, 0), partition = -1](int recordBytes,
                                                                                           double timeMs) mutable {
        if (!batch.takes(recordBytes, timeMs)) {
            partition = partition < 0 ? picker.pick() : picker.pickOther(partition);
        }
        batch.append(recordBytes, timeMs);
        return partition;
    };
}

Spreader startFranzSticky(const SenderContext& context)
{
    return [picker = RandomPartitions(context), limit = context.batchBytes.value_or(64 << 10), partition = -1,
            sent = std::int64_t{0}](int recordBytes, double) mutable {
        sent += recordBytes;
        if (partition < 0 || sent >= limit) {
            partition = picker.pick();
            sent = recordBytes;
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

/// Moves to the next partition when a batch is full or old. The Go client checks the clock only every hundredth
/// message.
template <int clockEvery>
Spreader startPulsarByBatch(const SenderContext& context)
{
    return [next = startRoundRobinAnywhere(context), limit = context.batchBytes.value_or(128 << 10),
            delayMs = context.lingerMs.value_or(10), partition = -1, messages = 0, bytes = std::int64_t{0},
            openedMs = 0.0](int recordBytes, double timeMs) mutable {
        ++messages;
        bytes += recordBytes;
        if (partition < 0 || messages > 1000 || bytes > limit ||
            (messages % clockEvery == 0 && timeMs - openedMs >= delayMs)) {
            partition = next(recordBytes, timeMs);
            messages = 0;
            bytes = 0;
            openedMs = timeMs;
        }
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
const SpreadRule franzSticky{"sticky for 64 KiB", startFranzSticky};
const SpreadRule roundRobin{"round robin", startRoundRobin, false};
const SpreadRule roundRobinAnywhere{"round robin from a random start", startRoundRobinAnywhere};
const SpreadRule skippingRoundRobin{"round robin that skips at each new batch", startSkippingRoundRobin};
const SpreadRule single{"one random partition a producer", startSingle, true, true};
const SpreadRule bySubtask{"subtask mod partitions", startBySubtask, false, true};
const SpreadRule pulsarByClock{"next partition every ten publish delays", startPulsarByClock};
const SpreadRule pulsarByBatch{"next partition for each batch", startPulsarByBatch<1>};
const SpreadRule pulsarGoByBatch{"next partition for each batch, timed every 100 messages", startPulsarByBatch<100>};

} // namespace topicscope::spread
