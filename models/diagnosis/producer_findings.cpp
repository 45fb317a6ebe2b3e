#include "models/diagnosis/producer_findings.h"

#include "models/base/format.h"
#include "models/lab/batch_sizes.h"

#include <bit>
#include <map>
#include <set>

namespace topicscope {
namespace {

using Finding = ProducerFinding;

bool hasId(const SampledProducer& producer)
{
    return producer.id != SampledProducer::noId;
}

/// The most producers that were writing at one moment.
int mostAtOnce(const std::vector<const SampledProducer*>& producers)
{
    std::vector<std::pair<std::int64_t, int>> changes;
    for (const SampledProducer* producer : producers) {
        changes.emplace_back(producer->firstMs, 1);
        changes.emplace_back(producer->lastMs + 1, -1);
    }
    std::ranges::sort(changes);
    int most = 0;
    for (int writing = 0; const auto& [time, change] : changes) {
        most = std::max(most, writing += change);
    }
    return most;
}

/// Some of a topic's producers, added up.
struct ProducerGroup {
    std::vector<const SampledProducer*> members;
    double share = 0;
    double records = 0;
    double batches = 0;

    ProducerGroup(const ProducerCensus& census, const std::function<bool(const SampledProducer&)>& belongs)
    {
        for (const SampledProducer& each : census.producers) {
            if (belongs(each)) {
                members.push_back(&each);
                share += each.share;
                records += each.records;
                batches += each.batches;
            }
        }
    }

    [[nodiscard]] QString counted() const { return format::counted(std::ssize(members), "producer"); }
};

std::optional<Finding> pinnedProducers(const ProducerCensus& census)
{
    const ProducerGroup pinned(census, &SampledProducer::pinned);
    if (pinned.members.empty()) {
        return std::nullopt;
    }
    std::set<int> partitions;
    for (const SampledProducer* producer : pinned.members) {
        partitions.insert(producer->partitions.front());
    }
    const QString who = pinned.members.size() == 1 ? "One producer writes" : pinned.counted() + " each write";
    return Finding{
        Finding::Kind::Pinned,
        QString("%1 to a single partition, as a Flink sink does with the fixed partitioner. This sends %2 of the "
                "records to %3 of the %4 partitions (%5).")
            .arg(who, format::percent(pinned.share), format::count(std::ssize(partitions)),
                 format::count(census.sample.partitions), format::ranges({partitions.begin(), partitions.end()})),
        "More partitions will not spread these records. In Flink, set sink.partitioner to default. Elsewhere, look "
        "for code that sets the partition explicitly."};
}

/// Whether the producer started within the sample, sent a few records, and was gone within a second.
bool isShortLived(const SampledProducer& producer, const TopicSample& sample)
{
    return hasId(producer) && producer.sampledRecords.size() <= 10 && producer.lastMs - producer.firstMs < 1000 &&
           std::ranges::all_of(
               producer.sampledBatches, [&](int batch) { return sample.batches[batch].header.baseSequence < 10; });
}

std::optional<Finding> producerPerRequest(const ProducerCensus& census)
{
    const ProducerGroup brief(census, [&](const SampledProducer& each) { return isShortLived(each, census.sample); });
    if (brief.members.size() < 10) {
        return std::nullopt;
    }
    return Finding{Finding::Kind::ShortLived,
                   QString("%1 each sent a few records and were not seen again. They wrote %2 of the records. An "
                           "application may be creating a new producer for each request.")
                       .arg(brief.counted(), format::percent(brief.share)),
                   "Each new producer connects, logs in and asks for a producer id, which the brokers then remember "
                   "for a day. Create "
                   "one producer and reuse it."};
}

/// The records in a batch, on average, if one producer with that linger had sent the group's records.
double recordsPerSharedBatch(const ProducerGroup& group, const TopicSample& sample, int lingerMs)
{
    std::vector<std::tuple<int, std::int64_t, size_t>> records;
    for (const SampledProducer* producer : group.members) {
        for (const int index : producer->sampledRecords) {
            records.emplace_back(sample.records[index].partition, sample.records[index].timeMs,
                                 sample.records[index].bytes);
        }
    }
    std::ranges::sort(records);
    double batches = 0;
    std::tuple<int, std::int64_t, size_t> open{-1, 0, 0};
    for (const auto& [partition, timeMs, bytes] : records) {
        auto& [openPartition, openedMs, openBytes] = open;
        if (openBytes += bytes; partition != openPartition || timeMs - openedMs > lingerMs || openBytes > 16'384) {
            open = {partition, timeMs, bytes};
            ++batches;
        }
    }
    return static_cast<double>(records.size()) / batches;
}

std::optional<Finding> smallBatches(const ProducerCensus& census)
{
    const ProducerGroup small(census, [&](const SampledProducer& each) {
        return hasId(each) && each.bytesPerBatch() < 4096 && !each.pinned && !isShortLived(each, census.sample);
    });
    if (mostAtOnce(small.members) < 4 || small.share < 0.2) {
        return std::nullopt;
    }
    const double today = small.records / small.batches;
    for (const int lingerMs : {5, 20, 100}) {
        if (const double shared = recordsPerSharedBatch(small, census.sample, lingerMs); shared >= 2 * today) {
            return Finding{
                Finding::Kind::SmallBatches,
                QString("%1 send small batches, of %2 records on average. One shared producer with linger.ms=%3 would "
                        "have sent about %4 records per batch.")
                    .arg(small.counted(), format::rate(today), QString::number(lingerMs), format::rate(shared)),
                "Producers are thread-safe, so the threads of a process can share one. Larger batches mean fewer "
                "requests and better compression.",
                lingerMs};
        }
    }
    return std::nullopt;
}

struct RebuiltBatch {
    std::string bytes;
    int records = 0;
};

/// The uncompressed batches whose records are at hand, rebuilt as the producer sent them.
std::map<int, RebuiltBatch> plainBatches(const TopicSample& sample)
{
    std::map<int, RebuiltBatch> batches;
    for (const SampledRecord& record : sample.records) {
        const BatchHeader& header = sample.batches[record.batch].header;
        if (record.content && header.codec == BatchCodec::None) {
            const std::vector<HeaderView> headers = viewsOf(record.content->headers);
            const Key key = record.key == SampledRecord::nullKey ? Key() : sample.keys[record.key];
            RebuiltBatch& batch = batches[record.batch];
            appendBatchRecord(batch.bytes, {.key = key, .value = record.content->value, .headers = headers},
                              {batch.records++, header.logAppendTime ? 0 : record.timeMs - header.baseTimestamp});
        }
    }
    return batches;
}

double uncompressedShare(const ProducerCensus& census)
{
    double records = 0;
    for (const SampledProducer& producer : census.producers) {
        const auto plain = producer.recordsByCodec.find(BatchCodec::None);
        records += plain == producer.recordsByCodec.end() ? 0 : plain->second;
    }
    return records / census.sample.traffic();
}

std::optional<Finding> compressionSaving(const ProducerCensus& census)
{
    const double share = uncompressedShare(census);
    const auto batches = share < 0.05 ? std::map<int, RebuiltBatch>() : plainBatches(census.sample);
    if (batches.empty()) {
        return std::nullopt;
    }
    double before = 0;
    double zstd = 0;
    double lz4 = 0;
    double recordsAtHand = 0;
    double recordsStored = 0;
    for (const auto& [index, batch] : batches) {
        before += static_cast<double>(batchHeaderBytes + batch.bytes.size());
        zstd += static_cast<double>(batchHeaderBytes + compressedBytes(BatchCodec::Zstd, batch.bytes));
        lz4 += static_cast<double>(batchHeaderBytes + compressedBytes(BatchCodec::Lz4, batch.bytes));
        recordsAtHand += batch.records;
        recordsStored += census.sample.batches[index].header.recordCount;
    }
    // A part of a batch compresses less well than the whole.
    const bool inParts = recordsAtHand < 0.8 * recordsStored;
    const auto saved = [before](double after) { return after < before ? format::percent(1 - after / before) : "0%"; };
    Finding finding{Finding::Kind::Compression,
                    QString("%1 of the records are not compressed. On these batches, zstd would save %2 and lz4 %3.")
                        .arg(format::percent(share), saved(zstd), saved(lz4))};
    if (inParts) {
        finding.statement += " The sample holds only part of each batch, so expect a larger saving.";
    }
    if (zstd < 0.8 * before) {
        finding.advice = "Set compression.type on the producers. Consumers need no change.";
    } else if (recordsStored < 5.0 * std::ssize(batches)) {
        finding.advice = "The batches are too small to compress well.";
    } else {
        finding.advice = inParts ? "Take a larger sample to measure the saving." : "These values do not compress well.";
    }
    return finding;
}

} // namespace

std::vector<ProducerFinding> findingsOf(const ProducerCensus& census)
{
    std::vector<Finding> findings;
    for (const auto& finding :
         {pinnedProducers(census), producerPerRequest(census), smallBatches(census), compressionSaving(census)}) {
        if (finding) {
            findings.push_back(*finding);
        }
    }
    return findings;
}

void copyProducerSettings(const SampledProducer& producer, const ProducerCensus& census, Scenario& scenario)
{
    const ProducerGroup alike(census, [&](const SampledProducer& each) {
        const double batchRatio = each.bytesPerBatch() / producer.bytesPerBatch();
        return batchRatio > 0.25 && batchRatio < 4 && each.codec == producer.codec && each.pinned == producer.pinned &&
               hasId(each) == hasId(producer);
    });
    const int count = std::clamp(mostAtOnce(alike.members), 1, limits::parallelism);
    std::vector<std::int64_t> spans;
    int largest = 0;
    for (const int index : producer.sampledBatches) {
        const BatchHeader& header = census.sample.batches[index].header;
        spans.push_back(header.logAppendTime ? 0
                                             : std::clamp<std::int64_t>(header.maxTimestamp - header.baseTimestamp, 0,
                                                                        limits::lingerMs));
        largest = std::max(largest, header.storedBytes);
    }
    std::ranges::sort(spans);
    // Batches that fill up or hold one record are shorter than linger, and those that queue are longer.
    const std::int64_t lingerMs = spans[spans.size() * 3 / 4];
    const auto batchBytes = std::min<unsigned>(std::bit_ceil<unsigned>(largest), limits::batchBytes);
    scenario.senders = {count,
                        {{"compression.type", batchCodecNames[static_cast<int>(producer.codec)]},
                         {"enable.idempotence", hasId(producer) ? "true" : "false"},
                         {"linger.ms", lingerMs > 0 ? QString::number(lingerMs) : ""},
                         {"batch.size", batchBytes > 16'384 ? QString::number(batchBytes) : ""}}};

    // The run then puts the finding's claim to the test.
    for (const Finding& finding : census.findings) {
        if (finding.lingerMs && count > 1) {
            scenario.senders.settings["linger.ms"] = QString("%1, %2").arg(lingerMs).arg(*finding.lingerMs);
        }
    }
    const auto [oldest, newest] = std::ranges::minmax(census.sample.records, {}, &SampledRecord::timeMs);
    const double seconds = std::max(static_cast<double>(newest.timeMs - oldest.timeMs) / 1000, 1.0);
    scenario.workload.rate = static_cast<int>(std::clamp<double>(alike.records / seconds, 1, limits::recordsPerSecond));
    scenario.partitions = std::min(census.sample.partitions, limits::partitions);

    QString partitioner = hasId(producer) ? "java" : "librdkafka";
    scenario.flink = {.brokers = scenario.flink.brokers};
    if (producer.pinned) {
        partitioner = scenario.flink.partitioner = "flink-fixed";
        scenario.flink.parallelism = count;
    } else if (producer.authorship && !producer.authorship->writers.empty()) {
        partitioner = typicalUser(*producer.authorship->writers.front().likeliest).id;
    }
    scenario.partitioners = QStringList{partitioner};
    // The run sets these producers beside one that their threads share.
    scenario.run = {.oneThread = count == 1,
                    .sharedProducer = count > 1,
                    .separateProducers = count > 1,
                    .threads = std::clamp(count, 2, limits::runThreads),
                    .bound = RunBound::Seconds,
                    .javaProducer = scenario.run.javaProducer};
}

} // namespace topicscope
