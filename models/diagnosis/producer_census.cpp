#include "models/diagnosis/producer_census.h"

#include "models/base/format.h"
#include "models/base/task.h"
#include "models/diagnosis/producer_findings.h"
#include "models/lab/batch_sizes.h"

#include <set>

namespace topicscope {
namespace {

std::vector<SampledProducer> countProducers(const TopicSample& sample)
{
    std::map<std::int64_t, SampledProducer> byId;
    std::vector<double> batchWeights(sample.batches.size());
    for (int index = 0; const SampledRecord& record : sample.records) {
        const BatchHeader& header = sample.batches[record.batch].header;
        SampledProducer& producer = byId[std::max(header.producerId, SampledProducer::noId)];
        producer.records += record.weight;
        producer.sampledRecords.push_back(index++);
        producer.firstMs = std::min(producer.firstMs, record.timeMs);
        producer.lastMs = std::max(producer.lastMs, record.timeMs);
        batchWeights[record.batch] += record.weight;
    }
    for (int index = 0; const auto& [header, partition, sampledRecords, sampledBytes] : sample.batches) {
        SampledProducer& producer = byId[std::max(header.producerId, SampledProducer::noId)];
        // A batch of which only a part was sampled counts as that part of a batch.
        const double records = batchWeights[index];
        const double batches = records / std::max(header.recordCount, sampledRecords);
        const double storedRecordBytes = batches * std::max(header.storedBytes - batchHeaderBytes, 1);
        producer.batches += batches;
        producer.storedBytes += batches * header.storedBytes;
        producer.storedRecordBytes += storedRecordBytes;
        producer.plainRecordBytes +=
            header.codec == BatchCodec::None ? storedRecordBytes : records * sampledBytes / sampledRecords;
        producer.transactional |= header.transactional;
        producer.partitions.push_back(partition);
        producer.sampledBatches.push_back(index++);
        producer.recordsByCodec[header.codec] += records;
    }
    const double traffic = sample.traffic();
    std::vector<SampledProducer> producers;
    for (auto& [id, producer] : byId) {
        producer.id = id;
        producer.share = producer.records / traffic;
        producer.codec =
            std::ranges::max_element(producer.recordsByCodec, {}, [](const auto& each) { return each.second; })->first;
        const std::set<int> partitions(producer.partitions.begin(), producer.partitions.end());
        producer.partitions.assign(partitions.begin(), partitions.end());
        producers.push_back(std::move(producer));
    }
    std::ranges::stable_sort(producers, std::greater(), &SampledProducer::records);
    return producers;
}

void nameRouting(SampledProducer& producer, const TopicSample& sample, const std::stop_token& stop)
{
    SampleBuilder own(sample.topic, sample.partitions);
    double keylessBytes = 0;
    for (const int index : producer.sampledRecords) {
        const SampledRecord& record = sample.records[index];
        const bool keyless = record.key == SampledRecord::nullKey;
        own.add(keyless ? Key() : sample.keys[record.key], record.partition, record.timeMs, record.bytes);
        own.sample().records.back().weight = record.weight;
        keylessBytes += keyless ? static_cast<double>(record.bytes) : 0;
    }
    producer.authorship = findWriters(own.sample(), KeyCensus(own.sample()), stop);
    // A sample may catch a producer in one partition only. Its keys then fit a rule, but cannot establish it.
    if (producer.authorship->verdict == Authorship::Verdict::KeysIgnored && !producer.authorship->possible.empty()) {
        producer.authorship->verdict = Authorship::Verdict::TooLittleEvidence;
    }
    // Use the sampled records themselves here, not the totals estimated from them.
    // A sticky partitioner stays for a batch or two, or for some bytes. Java's stays for up to twice 16 KiB.
    const bool outstayed = producer.sampledBatches.size() >= 5 &&
                           keylessBytes * producer.storedRecordBytes / producer.plainRecordBytes >= 5 * 16'384;
    producer.pinned = sample.partitions > 1 && producer.partitions.size() == 1 &&
                      (producer.authorship->verdict == Authorship::Verdict::KeysIgnored || outstayed);
}

} // namespace

QString SampledProducer::routing() const
{
    using Verdict = Authorship::Verdict;
    if (!authorship) {
        return "not examined";
    }
    if (pinned) {
        return QString("pinned to partition %1").arg(partitions.front());
    }
    QStringList rules;
    for (const Writer& writer : authorship->writers) {
        rules.append(authorship->nameOf(writer));
    }
    if (authorship->unexplained > 0) {
        rules.append(format::percent(authorship->unexplained) + " by no known rule");
    }
    rules.removeDuplicates();
    const QMap<Verdict, QString> unnamed{{Verdict::NoKeys, "no keys"},
                                         {Verdict::OnePartition, "only one partition"},
                                         {Verdict::TooLittleEvidence, "too few keys to tell"},
                                         {Verdict::KeysIgnored, "ignores keys"},
                                         {Verdict::UnknownRule, "by key, with an unknown rule"},
                                         {Verdict::NoRule, "no known rule"}};
    return unnamed.value(authorship->verdict, rules.join(" and "));
}

Result<std::shared_ptr<const ProducerCensus>> ProducerCensus::of(TopicSample sample, const std::stop_token& stop)
{
    if (std::ranges::any_of(sample.records, [](const SampledRecord& record) { return record.batch < 0; })) {
        return fail(ErrorKind::Unsupported, "These records do not say which producer wrote them.", {},
                    "Producer ids are stored in the batch headers of Kafka 0.11 and later. Only Topicscope's own Kafka "
                    "client can read those headers.");
    }
    auto census = std::make_shared<ProducerCensus>(ProducerCensus{withoutWindows(std::move(sample))});
    census->producers = countProducers(census->sample);
    inParallel(std::ssize(census->producers), [&](qsizetype index) {
        if (std::cmp_less(index, limits::namedProducers) && !stop.stop_requested()) {
            nameRouting(census->producers[index], census->sample, stop);
        }
    });
    if (stop.stop_requested()) {
        return cancelled();
    }
    census->findings = findingsOf(*census);
    for (SampledRecord& record : census->sample.records) {
        record.content.reset();
    }
    return census;
}

Result<std::shared_ptr<const ProducerCensus>> ProducerCensus::take(Cluster& cluster, const Topic& topic,
                                                                   SampleRequest request, const std::stop_token& stop,
                                                                   const std::function<void(double)>& progress)
{
    if (!cluster.dialect().producers().namedInBatches) {
        return unsupported("say which producer wrote a record");
    }
    // Enough values to try compression on.
    request.contentBytes = 8 << 20;
    return sampleTopic(cluster, topic, request, stop, progress).and_then([&](TopicSample sample) {
        return of(std::move(sample), stop);
    });
}

QString ProducerCensus::summary() const
{
    const auto unnamed = std::ranges::find(producers, SampledProducer::noId, &SampledProducer::id);
    const qint64 named = std::ssize(producers) - (unnamed == producers.end() ? 0 : 1);
    if (named == 0) {
        return "No producer uses idempotence, so none has a producer id. All producers are reported together.";
    }
    const QString counted = (sample.complete ? "" : "At least ") + format::counted(named, "producer");
    return unnamed == producers.end() ? counted + " wrote these records."
                                      : QString("%1 wrote with a producer id. Producers without an id wrote %2 of the "
                                                "records, and are reported together.")
                                            .arg(counted, format::percent(unnamed->share));
}

} // namespace topicscope
