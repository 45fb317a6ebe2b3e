#include "models/lab/trial.h"

#include "models/base/load.h"
#include "models/base/task.h"
#include "models/lab/sample_producers.h"
#include "models/lab/sample_value.h"

#include <numeric>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

/// Tracks how many records each partition has gained since this object was created.
class WriteWatch {
public:
    WriteWatch(Cluster& cluster, const Topic& topic, const std::stop_token& stop)
        : m_reader(cluster.trafficReader({.topics = {topic}}))
    {
        for (const OffsetReading& reading : m_reader->sweep(Clock::now() + 5s, stop)) {
            m_starts.push_back(reading.offset);
        }
        m_ends = m_starts;
    }

    /// Returns each partition's gain. A partition that does not answer keeps its last figure.
    std::vector<std::int64_t> poll()
    {
        const auto readings = m_reader->sweep(Clock::now() + 500ms, {});
        std::vector<std::int64_t> gains(m_starts.size());
        for (size_t i = 0; i < gains.size(); ++i) {
            m_ends[i] = std::max(m_ends[i], readings[i].offset);
            gains[i] = m_starts[i] == unknownOffset ? unknownOffset : m_ends[i] - m_starts[i];
        }
        return gains;
    }

private:
    std::unique_ptr<OffsetReader> m_reader;
    std::vector<std::int64_t> m_starts;
    std::vector<std::int64_t> m_ends;
};

/// Waits out an election. A partition that was left out would seem to have received nothing.
Result<std::vector<std::int64_t>> readEveryEnd(Cluster& cluster, const Topic& topic, const std::stop_token& stop)
{
    const auto readEnds = [&]() -> Result<std::vector<std::int64_t>> {
        std::vector<std::int64_t> ends;
        for (const OffsetReading& reading : readPositions(cluster, topic, LogEnd::End, stop)) {
            if (reading.offset == unknownOffset) {
                const Partition& partition = topic.partitions[ends.size()];
                Error cause = whyUnknown(reading, topic, partition, cluster.dialect());
                cause.summary =
                    QString("The end offset of partition %1 is unknown. %2").arg(partition.id).arg(cause.summary);
                return Failure(cause);
            }
            ends.push_back(reading.offset);
        }
        return ends;
    };
    return repeatDuringElection(readEnds, [](const auto& ends) { return !ends && ends.error().temporary; }, stop);
}

Result<std::vector<OffsetRange>> rangesSince(Cluster& cluster, const Topic& topic,
                                             const std::vector<std::int64_t>& starts, const std::stop_token& stop)
{
    return readEveryEnd(cluster, topic, stop).map([&](const std::vector<std::int64_t>& ends) {
        std::vector<OffsetRange> ranges;
        for (int partition = 0; partition < topic.partitionCount(); ++partition) {
            if (ends[partition] >= starts[partition]) {
                ranges.push_back({topic.name, partition, starts[partition], ends[partition]});
            }
        }
        return ranges;
    });
}

Result<> readBack(Cluster& cluster, const SendPlan& plan, const std::vector<OffsetRange>& ranges, std::uint32_t runId,
                  Trial& trial, const std::stop_token& stop)
{
    struct KeyState {
        int partition = -1;
        std::uint32_t highest = 0;
        bool split = false;
    };
    std::vector<KeyState> states(plan.keys->keyCount());
    std::vector<std::int64_t> counts(trial.observed.size());
    std::vector<std::int64_t> lastBatches(counts.size(), unknownOffset);
    std::int64_t batches = 0;
    ReadBack found;
    const auto visit = [&](const RecordView& record) {
        const auto stamp = SampleStamp::of(record);
        if (!stamp || stamp->run != runId || stamp->keyIndex >= states.size()) {
            return true;
        }
        ++found.records;
        ++counts[record.partition];
        if (record.batch &&
            std::exchange(lastBatches[record.partition], record.batch->baseOffset) != record.batch->baseOffset) {
            ++batches;
        }
        if (!record.key) {
            return true;
        }
        if (const int home = plan.prediction->homes[stamp->keyIndex];
            trial.simulated && home != Prediction::anywhere && plan.prediction->partitioner->place(record.key, 1)) {
            ++found.placedByKey;
            found.misplaced += home == record.partition ? 0 : 1;
        }
        KeyState& state = states[stamp->keyIndex];
        if (state.partition != record.partition) {
            found.splitKeys += state.partition >= 0 && !state.split ? 1 : 0;
            state = {record.partition, stamp->sequence, state.partition >= 0};
        }
        found.outOfOrder += stamp->sequence < state.highest ? 1 : 0;
        state.highest = std::max(state.highest, stamp->sequence);
        return true;
    };
    return cluster.reader(Isolation::Uncommitted)
        .and_then([&](const auto& reader) { return reader->readAll(ranges, visit, stop); })
        .map([&] {
            trial.observed = counts;
            trial.readBack = found;
            if (trial.plan.realJava) {
                // Java's producer does not count its batches.
                trial.sending.report.batches = batches;
            }
        });
}

double shareSent(const SendPlan& plan, const SendProgress& sending)
{
    return std::min(1.0, std::max(plan.maxRecords ? 1.0 * sending.sent / *plan.maxRecords : 0.0,
                                  plan.maxSeconds ? sending.seconds / *plan.maxSeconds : 0.0));
}

Result<> sendAndCheck(const GatedCluster& cluster, const Topic& topic, const SendPlan& plan, const JavaRun& java,
                      Trial& trial, const std::function<void()>& report, const std::stop_token& stop)
{
    const auto starts = readEveryEnd(*cluster, topic, stop);
    if (!starts) {
        return Failure(starts.error());
    }
    WriteWatch watch(*cluster, topic, stop);
    auto producers = trial.plan.realJava
                         ? startJavaProducers(cluster, plan, java, stop)
                         : Result<std::unique_ptr<Sending>>(SampleProducers::start(cluster, plan, stop));
    if (!producers) {
        return Failure(producers.error());
    }
    while (!trial.sending.finished) {
        trial.sending = (*producers)->await(Clock::now() + 250ms, stop);
        trial.observed = watch.poll();
        trial.progress = shareSent(plan, trial.sending);
        report();
    }
    const std::uint32_t runId = (*producers)->runId();
    producers->reset();
    if (trial.sending.error) {
        return Failure(*trial.sending.error);
    }

    // Without acks=all, the high watermark trails the last acknowledgement.
    for (const auto deadline = Clock::now() + 10s; Load::of(trial.observed).sum < trial.sending.report.delivered &&
                                                   Clock::now() < deadline && sleepUntil(Clock::now() + 50ms, stop);) {
        trial.observed = watch.poll();
    }
    if (stop.stop_requested()) {
        return cancelled();
    }
    trial.phase = Trial::Phase::ReadingBack;
    report();
    return rangesSince(*cluster, topic, *starts, stop)
        .and_then([&](const auto& ranges) { return readBack(*cluster, plan, ranges, runId, trial, stop); })
        .map_error([](Error error) {
            error.summary = "The records could not be read back. " + error.summary;
            return error;
        });
}

} // namespace

double Trial::throughput() const
{
    return sending.report.delivered > 0 ? static_cast<double>(sending.report.delivered) / sending.seconds
                                        : unknownNumber;
}

double Trial::recordsPerBatch() const
{
    const ProducerReport& report = sending.report;
    return report.batches > 0 ? static_cast<double>(report.delivered) / static_cast<double>(report.batches)
                              : unknownNumber;
}

QString Trial::phaseName() const
{
    return std::array{"waiting", "sending", "reading back", "done", "stopped", "failed"}[static_cast<size_t>(phase)];
}

void runTrial(const GatedCluster& cluster, const Topic& topic, const SendPlan& plan, const JavaRun& java, Trial& trial,
              const std::function<void()>& report, const std::stop_token& stop)
{
    trial.phase = Trial::Phase::Sending;
    // Java's round robin goes through the partitions in an order of its own, which decides who gets the remainder.
    trial.simulated =
        plan.prediction->simulated || (trial.plan.realJava && trial.plan.partitioner->spread == &spread::roundRobin);
    report();
    const auto result = sendAndCheck(cluster, topic, plan, java, trial, report, stop);
    if (result) {
        trial.phase = Trial::Phase::Done;
    } else if (stop.stop_requested()) {
        trial.phase = Trial::Phase::Stopped;
    } else {
        trial.phase = Trial::Phase::Failed;
        trial.error = result.error();
    }
    report();
}

} // namespace topicscope
