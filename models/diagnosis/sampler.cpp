#include "models/diagnosis/sampler.h"

#include "models/base/format.h"
#include "models/base/task.h"
#include "models/lab/batch_sizes.h"

#include <QDateTime>

#include <numbers>
#include <numeric>
#include <set>
#include <thread>

namespace topicscope {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t recentMs = 900'000;
constexpr std::int64_t enoughRecentRecords = 10'000;
// Each run costs a fetch of up to a megabyte, however few records it needs.
constexpr int mostRuns = 256;
constexpr int mostRunsInPartition = 16;

std::int64_t length(const OffsetRange& range)
{
    return range.to - range.from;
}

std::int64_t length(const std::vector<OffsetRange>& ranges)
{
    std::int64_t sum = 0;
    for (const OffsetRange& range : ranges) {
        sum += length(range);
    }
    return sum;
}

/// Consecutive offsets of one partition.
struct Run {
    OffsetRange planned;
    std::int64_t offsetsRead = 0;
    /// Indexes into the sample's records.
    std::vector<size_t> records;
};

/// The first and last runs lie at the ends of the range, to date the partition's first record and show current traffic.
std::vector<Run> planRuns(const OffsetRange& stretch, std::int64_t quota, int most)
{
    if (quota >= length(stretch)) {
        return {{stretch}};
    }
    const std::int64_t count = std::clamp<std::int64_t>(quota / 4, 1, most);

    const auto slack = static_cast<double>(length(stretch) - quota);
    // Runs are staggered between partitions, so that together they cover more points in time.
    const double phase = std::fmod(stretch.partition * std::numbers::phi + 0.5, 1.0) - 0.5;
    std::vector<Run> runs;
    for (std::int64_t index = 0; index < count; ++index) {
        double place = index == count - 1 ? 1 : 0;
        if (index > 0 && index < count - 1) {
            place = (1.0 * index + phase) / (count - 1.0);
        }
        // Runs differ in length by one at most, so that together they use the whole quota.
        const std::int64_t origin = stretch.from + std::llround(place * slack);
        OffsetRange& planned = runs.emplace_back(Run{stretch}).planned;
        planned.from = origin + quota * index / count;
        planned.to = origin + quota * (index + 1) / count;
    }
    return runs;
}

class Sampling {
public:
    Sampling(Cluster& cluster, const Topic& topic, const SampleRequest& request, const std::stop_token& stop,
             const std::function<void(double)>& progress)
        : m_cluster(cluster), m_topic(topic), m_request(request), m_stop(stop), m_progress(progress),
          m_builder(topic.name, topic.partitionCount()), m_sample(m_builder.sample())
    {
    }

    Result<TopicSample> take()
    {
        const auto reader = m_cluster.reader(Isolation::Uncommitted);
        if (!reader) {
            return Failure(reader.error());
        }
        m_sample.keysMasked = m_request.maskKeys;
        m_sample.masks = m_request.masks;
        awaitStretches();
        // The time limit needs its own thread, as a stalled read delivers no record at which to check the clock.
        const std::jthread alarm([this](const std::stop_token& over) {
            const std::stop_callback forward(m_stop, [this] { m_stopSampling.request_stop(); });
            if (sleepUntil(Clock::now() + std::chrono::seconds(limits::sampleSeconds), over)) {
                m_stopSampling.request_stop();
            }
        });
        plan(affordableOffsets(**reader));
        // Bisection order: a sample that is cut short still has runs from all over the log.
        const std::array order{15, 0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7};
        const size_t atOnce = m_cluster.distant() ? order.size() : 1;
        for (size_t first = 0; first < order.size(); first += atOnce) {
            readRuns(**reader, std::span(order).subspan(first, atOnce));
        }
        if (m_stop.stop_requested()) {
            return cancelled();
        }
        weigh();
        return m_sample.records.empty() ? Result<TopicSample>(whyEmpty()) : std::move(m_sample);
    }

private:
    std::vector<OffsetRange> stretchesFrom(const std::vector<OffsetReading>& starts,
                                           const std::vector<OffsetReading>& ends)
    {
        std::vector<OffsetRange> stretches;
        m_sample.unread.clear();
        for (int partition = 0; partition < m_topic.partitionCount(); ++partition) {
            const OffsetReading& start = starts[partition];
            const OffsetReading& end = ends[partition];
            if (start.offset == unknownOffset || end.offset == unknownOffset) {
                m_sample.unread.push_back(partition);
                const OffsetReading& failed = start.error ? start : end;
                // Prefer an error that a broker reported to a partition that merely gave no answer.
                if (failed.error || !m_offsetError) {
                    m_offsetError = whyUnknown(failed, m_topic, m_topic.partitions[partition], m_cluster.dialect());
                    m_offsetError->summary.prepend(failed.error ? "" : QString("Partition %1: ").arg(partition));
                }
            } else if (start.offset < end.offset) {
                const LogIdentity log{m_topic.id, end.leaderEpoch, end.offset};
                stretches.push_back({m_topic.name, partition, start.offset, end.offset, 0,
                                     m_cluster.distant() ? log : LogIdentity(),
                                     m_topic.partitions[partition].leader.value_or(-1)});
            }
        }
        return stretches;
    }

    /// If no partition answers, the cluster gets the time of an election to recover.
    void awaitStretches()
    {
        const auto attempt = [this]() -> Result<> {
            m_offsetError.reset();
            findStretches();
            const bool noneAnswers = std::ssize(m_sample.unread) == m_topic.partitionCount() && m_offsetError;
            return noneAnswers ? Failure(*m_offsetError) : Result<>();
        };
        // The sample reports the cause later, from `m_offsetError`.
        std::ignore = repeatDuringElection(
            attempt, [](const Result<>& found) { return !found && found.error().temporary; }, m_stop);
    }

    void findStretches()
    {
        const auto ask = [this](LogPosition position) {
            return askAlongside(m_cluster,
                                [this, position] { return readPositions(m_cluster, m_topic, position, m_stop); });
        };
        const auto* time = std::get_if<AtTime>(&m_request.from);
        const AtTime since{QDateTime::currentMSecsSinceEpoch() - recentMs};
        const bool prefersRecent = std::holds_alternative<SampleRequest::Recent>(m_request.from);
        auto starts = ask(time ? LogPosition(*time) : LogEnd::Start);
        auto recentStarts = prefersRecent ? std::optional(ask(since)) : std::nullopt;
        auto ends = readPositions(m_cluster, m_topic, LogEnd::End, m_stop);
        if (m_request.untilMs) {
            m_sample.untilMs = m_request.untilMs;
            std::ranges::transform(ends, readPositions(m_cluster, m_topic, AtTime{*m_request.untilMs}, m_stop),
                                   ends.begin(), [](const OffsetReading& end, const OffsetReading& until) {
                                       return until.offset < end.offset ? until : end;
                                   });
        }
        if (time) {
            m_sample.fromMs = time->ms;
            m_stretches = stretchesFrom(starts.get(), ends);
            return;
        }
        const auto recent = recentStarts ? stretchesFrom(recentStarts->get(), ends) : std::vector<OffsetRange>();
        const std::vector<int> unreadRecently = m_sample.unread;
        m_stretches = stretchesFrom(starts.get(), ends);
        if (length(recent) >= enoughRecentRecords && length(recent) < length(m_stretches)) {
            m_sample.fromMs = since.ms;
            m_sample.unread = unreadRecently;
            m_stretches = recent;
        }
    }

    /// Lowers the offset budget if records are large or share an offset, so that the byte budget covers every
    /// partition.
    std::int64_t affordableOffsets(RecordReader& reader)
    {
        std::vector<OffsetRange> newest = m_stretches;
        std::ranges::sort(newest, std::greater(), [](const OffsetRange& range) { return length(range); });
        newest.resize(std::min<size_t>(newest.size(), 6));
        for (OffsetRange& range : newest) {
            range.from = std::max(range.from, range.to - 8);
        }
        double records = 0;
        double spent = 0;
        std::set<std::pair<size_t, std::int64_t>> offsets;
        const auto measure = [&](size_t range, const RecordView& record) {
            offsets.emplace(range, record.offset);
            ++records;
            spent += std::max(1.0 * record.size() / m_request.bytes,
                              1.0 * record.key.value_or("").size() / limits::sampledKeyBytes);
            return true;
        };
        const auto ended = [&](size_t range, const Result<>& result) { noteEnd(newest[range].partition, result); };
        reader.read(newest, {measure, ended, noteLoss()}, m_stopSampling.get_token());
        const double affordable =
            spent > 0 ? std::min<double>(m_request.records, 0.8 * records / spent) : m_request.records;
        return std::llround(records > 0 ? affordable * offsets.size() / records : affordable);
    }

    /// A sample can do without a few records, so a loss is a caveat, and its partition stays in the sample.
    std::function<void(size_t, const Error&)> noteLoss()
    {
        return [this](size_t /*range*/, const Error& error) { m_failure = m_failure.value_or(error); };
    }

    /// A partition that failed is not asked again: it would only stall each later round.
    void noteEnd(int partition, const Result<>& result)
    {
        if (result) {
            return;
        }
        m_failure = result.error();
        m_failed.insert(partition);
        if (m_failure->kind == ErrorKind::NotAuthorized) {
            m_stopSampling.request_stop();
        }
    }

    /// Splits the budget half by traffic and half evenly, so that a quiet partition's keys are seen too.
    void plan(std::int64_t budget)
    {
        const std::int64_t total = length(m_stretches);
        double sharesSoFar = 0;
        std::int64_t allotted = 0;
        for (const OffsetRange& stretch : m_stretches) {
            // Rounding the running sum, and not each share, hands out the whole budget.
            sharesSoFar += (1.0 * length(stretch) / total + 1.0 / m_stretches.size()) / 2;
            const std::int64_t allottedBefore = std::exchange(allotted, std::llround(budget * sharesSoFar));
            const std::int64_t quota = total <= budget ? total : std::max<std::int64_t>(1, allotted - allottedBefore);
            const int most = std::clamp<int>(mostRuns / std::ssize(m_stretches), 2, mostRunsInPartition);
            for (const Run& run : m_runs.emplace_back(planRuns(stretch, quota, most))) {
                m_planned += length(run.planned);
            }
        }
    }

    void readRuns(RecordReader& reader, std::span<const int> indexes)
    {
        std::vector<Run*> runs;
        std::vector<OffsetRange> ranges;
        for (const int index : indexes) {
            for (std::vector<Run>& ofPartition : m_runs) {
                // Counted from the end, so that the newest run of every partition comes first.
                if (const auto at = std::ssize(ofPartition) - mostRunsInPartition + index;
                    at >= 0 && !m_failed.contains(ofPartition[at].planned.partition)) {
                    ranges.push_back(runs.emplace_back(&ofPartition[at])->planned);
                }
            }
        }
        if (ranges.empty() || m_stopSampling.stop_requested()) {
            return;
        }
        const auto ended = [&](size_t range, const Result<>& result) {
            if (result) {
                advance(*runs[range], ranges[range].to);
            }
            noteEnd(ranges[range].partition, result);
        };
        reader.read(
            ranges,
            {[&](size_t range, const RecordView& record) { return keep(*runs[range], record); }, ended, noteLoss()},
            m_stopSampling.get_token());
    }

    bool keep(Run& run, const RecordView& record)
    {
        const int previousBatch = run.records.empty() ? -1 : m_sample.records[run.records.back()].batch;
        run.records.push_back(m_sample.records.size());
        m_builder.add(record.key, record.partition, record.timestamp, record.size());
        m_sample.records.back().batch = countInBatch(record, previousBatch);
        m_sample.records.back().content = std::cmp_less(m_bytes, m_request.contentBytes) ? contentOf(record) : nullptr;
        advance(run, record.offset + 1);
        m_bytes += record.size();
        m_keyBytes += record.key.value_or("").size();
        if (std::cmp_greater(m_bytes + m_decodedBytes, m_request.bytes) || m_keyBytes > limits::sampledKeyBytes ||
            std::ssize(m_sample.records) > 3 * std::max(m_request.records, 10'000)) {
            m_stopSampling.request_stop();
        }
        return true;
    }

    /// Returns the index of the record's batch.
    int countInBatch(const RecordView& record, int previous)
    {
        if (!record.batch) {
            return -1;
        }
        std::vector<SampledBatch>& batches = m_sample.batches;
        int index = previous;
        if (index < 0 || batches[index].header.baseOffset != record.batch->baseOffset) {
            index = static_cast<int>(batches.size());
            batches.push_back({*record.batch, record.partition});
        }
        const BatchDeltas deltas{record.offset - record.batch->baseOffset,
                                 record.batch->logAppendTime ? 0 : record.timestamp - record.batch->baseTimestamp};
        ++batches[index].sampledRecords;
        batches[index].sampledBytes += static_cast<std::int64_t>(batchRecordBytes(record, deltas));
        return index;
    }

    SharedContent contentOf(const RecordView& record)
    {
        Record copy = Record::copyOf({}, record);
        RecordContent content{std::move(copy.value), std::move(copy.headers)};
        if (const Codec* codec = record.value ? m_request.valueCodec.get() : nullptr) {
            codec->prepare(record.value, record, m_stopSampling.get_token());
            if (auto decoded =
                    codec->isLiteral(*record.value, record) ? cancelled() : codec->decode(*record.value, record);
                decoded && !decoded->hex && decoded->text != *record.value) {
                m_decodedBytes += decoded->text.size();
                content.decoded = std::move(decoded->text);
            }
        }
        return std::make_shared<const RecordContent>(std::move(content));
    }

    void advance(Run& run, std::int64_t to)
    {
        const std::int64_t before = m_read;
        m_read += to - run.planned.from - std::exchange(run.offsetsRead, to - run.planned.from);
        if (m_progress && m_read * 50 / m_planned > before * 50 / m_planned) {
            m_progress(1.0 * m_read / m_planned);
        }
    }

    /// Each run stands for the offsets that are nearer to it than to any other.
    void weigh()
    {
        for (size_t index = 0; index < m_runs.size(); ++index) {
            std::vector<Run>& runs = m_runs[index];
            std::erase_if(runs, [](const Run& run) { return run.offsetsRead == 0; });
            if (runs.empty()) {
                m_sample.unread.push_back(m_stretches[index].partition);
            }
            std::int64_t from = m_stretches[index].from;
            for (auto run = runs.begin(); run != runs.end(); ++run) {
                const std::int64_t to = run + 1 == runs.end()
                                            ? m_stretches[index].to
                                            : std::midpoint(run->planned.from + run->offsetsRead, run[1].planned.from);
                for (const size_t record : run->records) {
                    m_sample.records[record].weight = 1.0 * (to - from) / run->offsetsRead;
                }
                from = to;
            }
        }
        std::ranges::sort(m_sample.unread);
        m_sample.complete = m_read == length(m_stretches) && m_sample.unread.empty();
        addCaveats();
    }

    void addCaveats()
    {
        if (!m_sample.unread.empty()) {
            m_sample.caveats.append(QString(m_sample.unread.size() == 1
                                                ? "Partition %1 could not be read, and is left out."
                                                : "Partitions %1 could not be read, and are left out.")
                                        .arg(format::ranges(m_sample.unread)));
            if (m_offsetError) {
                m_sample.caveats.append(m_offsetError->summary);
            }
        }
        if (m_failure) {
            m_sample.caveats.append("Some reads failed. " + m_failure->summary);
        } else if (m_read < m_planned) {
            m_sample.caveats.append("Sampling stopped early, at its size or time limit.");
        }
        if (const double gaps = 1 - 1.0 * m_sample.records.size() / m_read; gaps > 0.1) {
            m_sample.caveats.append(QString("%1 of the offsets read hold no record: they were compacted away, or are "
                                            "transaction markers. Compaction hides how often a key was written.")
                                        .arg(format::percent(gaps)));
        }
    }

    [[nodiscard]] Failure whyEmpty() const
    {
        if (const auto& error = m_failure ? m_failure : m_topic.error) {
            return Failure(*error);
        }
        if (!m_sample.unread.empty() && m_offsetError) {
            return Failure(*m_offsetError);
        }
        if (!m_sample.unread.empty()) {
            return fail(ErrorKind::TimedOut, "No records could be read.", {}, m_sample.caveats.join(' '));
        }
        return fail(
            ErrorKind::NotFound,
            QString("'%1' has no records%2.").arg(m_topic.name, m_sample.fromMs ? ' ' + m_sample.stretch() : ""));
    }

    Cluster& m_cluster;
    const Topic& m_topic;
    const SampleRequest& m_request;
    const std::stop_token& m_stop;
    const std::function<void(double)>& m_progress;
    SampleBuilder m_builder;
    TopicSample& m_sample;
    /// The offset range of each partition that has records, and the runs in each range.
    std::vector<OffsetRange> m_stretches;
    std::vector<std::vector<Run>> m_runs;
    std::stop_source m_stopSampling;
    std::optional<Error> m_failure;
    /// Why a partition's offsets could not be read.
    std::optional<Error> m_offsetError;
    std::set<int> m_failed;
    std::int64_t m_planned = 0;
    std::int64_t m_read = 0;
    size_t m_bytes = 0;
    size_t m_keyBytes = 0;
    size_t m_decodedBytes = 0;
};

} // namespace

Result<TopicSample> sampleTopic(Cluster& cluster, const Topic& topic, const SampleRequest& request,
                                const std::stop_token& stop, const std::function<void(double)>& progress)
{
    return Sampling(cluster, topic, request, stop, progress).take();
}

} // namespace topicscope
