#include "models/routing/java_batches.h"

#include <algorithm>

namespace topicscope::spread {
namespace {

constexpr int defaultBatchBytes = 16'384;
/// What a record's length, timestamp, offset and header count add in a Kafka batch.
constexpr int recordOverheadBytes = 9;
// Both were fitted to the real runs in tests/oracles.
/// How long the sender thread takes to wake up.
constexpr double wakingMs = 0.08;
/// Without linger, a batch stays open for up to this long, while the sender thread is busy with the previous request.
constexpr double mostBusyMs = 0.4;

int bytesInBatch(int payloadBytes, int recordsBefore)
{
    // From the 65th record on, the offset takes a second byte.
    return payloadBytes + recordOverheadBytes + (recordsBefore >= 64 ? 1 : 0);
}

} // namespace

JavaBatches::JavaBatches(const SenderContext& context, Generation generation)
    : m_limit(context.batchBytes.value_or(defaultBatchBytes)),
      m_lingerMs(context.lingerMs.value_or(generation == Generation::Old ? 0 : 5)),
      m_busyShare(generation == Generation::Old ? 1 : 0.25), m_compressionRatio(context.compressionRatio),
      m_compressionMs(context.compressionMs), m_engine(context.seed + context.sender),
      m_brokers(std::min(context.brokers, context.partitions))
{
}

double JavaBatches::nextChance()
{
    return static_cast<double>(m_engine() % 1000) / 1000;
}

double JavaBatches::nextDueTime(const Broker& broker, int partition)
{
    const double chance = nextChance();
    if (m_lingerMs == 0) {
        return m_nowMs + wakingMs / 2 + m_compressionMs / 2 + chance * (mostBusyMs - m_compressionMs / 2);
    }
    // While the sender compresses one partition's batch, it has half of the others still to visit. The tiny batch that
    // it may find there compresses badly, and sets the producer's estimate back.
    if (partition != m_lastPartition && m_nowMs < broker.busyUntilMs && chance < 0.5) {
        return broker.busyUntilMs;
    }
    // The producer counts linger in whole milliseconds, so it is sometimes early.
    constexpr double earlyShare = 0.2;
    return m_nowMs + m_lingerMs + (chance < earlyShare ? -chance / earlyShare : wakingMs + (chance - earlyShare) / 2);
}

void JavaBatches::advanceTo(double timeMs)
{
    m_nowMs = timeMs;
    for (Broker& broker : m_brokers) {
        while (broker.dueMs && *broker.dueMs <= timeMs) {
            drain(broker);
        }
    }
}

void JavaBatches::drain(Broker& broker)
{
    broker.busyUntilMs = *std::exchange(broker.dueMs, std::nullopt) + m_compressionMs;
    const std::vector<int> backlogged = std::exchange(broker.backlogged, {});
    std::erase_if(broker.open, [&](const auto& entry) {
        const auto& [partition, batch] = entry;
        if (std::ranges::count(backlogged, partition) == 0) {
            learnRatio(batch);
            return true;
        }
        broker.dueMs = std::min(broker.dueMs.value_or(batch.dueMs), batch.dueMs);
        return false;
    });
}

bool JavaBatches::hasRoom(int partition, int payloadBytes) const
{
    const auto& open = m_brokers[partition % m_brokers.size()].open;
    const auto batch = open.find(partition);
    return batch != open.end() && batchHeaderBytes + batch->second.scale * batch->second.recordBytes +
                                          bytesInBatch(payloadBytes, batch->second.records) <=
                                      m_limit;
}

void JavaBatches::closeAsFull(int partition)
{
    Broker& broker = leaderOf(partition);
    if (const auto full = broker.open.extract(partition)) {
        learnRatio(full.mapped());
        broker.backlogged.push_back(partition);
        // The sender may still be compressing the batch before, which takes longer the larger it is.
        constexpr double fittedBytes = 11'000;
        const double busyMs = m_compressionMs * full.mapped().recordBytes / fittedBytes;
        broker.dueMs = std::min(*broker.dueMs, m_nowMs + wakingMs + (nextChance() < m_busyShare ? busyMs : 0));
    }
}

double JavaBatches::append(int partition, int payloadBytes)
{
    if (!hasRoom(partition, payloadBytes)) {
        closeAsFull(partition);
    }
    Broker& broker = leaderOf(partition);
    const auto [entry, opened] = broker.open.try_emplace(partition);
    Batch& batch = entry->second;
    if (opened) {
        // The producer allows itself 5% for a wrong estimate.
        batch = {nextDueTime(broker, partition), m_compressionRatio ? m_estimatedRatio * 1.05 : 1};
        broker.dueMs = std::min(broker.dueMs.value_or(batch.dueMs), batch.dueMs);
    }
    m_lastPartition = partition;
    const int bytes = bytesInBatch(payloadBytes, batch.records++);
    batch.recordBytes += bytes;
    return (opened ? batchHeaderBytes : 0) + batch.scale * bytes;
}

/// The producer lowers its estimate by a small step for each batch, and raises it at once.
void JavaBatches::learnRatio(const Batch& batch)
{
    if (m_compressionRatio) {
        const double observed = m_compressionRatio(batch.recordBytes);
        m_estimatedRatio = std::max(observed, m_estimatedRatio + (observed > m_estimatedRatio ? 0.05 : -0.005));
    }
}

} // namespace topicscope::spread
