#include "models/diagnosis/topic_sample.h"

#include "models/base/format.h"
#include "models/cluster/windowed_key.h"
#include "models/routing/hashes.h"

#include <algorithm>
#include <numeric>

namespace topicscope {

double TopicSample::traffic() const
{
    return std::transform_reduce(records.begin(), records.end(), 0.0, std::plus(), std::mem_fn(&SampledRecord::weight));
}

QString TopicSample::stretch() const
{
    if (untilMs) {
        return fromMs ? "from " + format::period(*fromMs, *untilMs) : "before " + format::moment(*untilMs);
    }
    return fromMs ? "since " + format::moment(*fromMs) : "in the whole log";
}

QString TopicSample::keyLabel(qsizetype key) const
{
    return keysMasked || masks.hidesRawKey(keys[key]) ? QString("(masked %1)").arg(key + 1) : keyText(keys[key]);
}

QString TopicSample::extent() const
{
    if (complete) {
        return QString("Read all of the %1 %2").arg(format::counted(std::ssize(records), "record"), stretch());
    }
    return QString("Sampled %1 of about %2 records %3")
        .arg(format::count(std::ssize(records)), format::count(std::llround(traffic())), stretch());
}

void TopicSample::fill(Workload& workload) const
{
    KeyList distinct;
    for (const std::string& key : keys) {
        distinct.append(QByteArray::fromStdString(key));
    }
    std::vector<SampledRecord> ordered = records;
    std::ranges::stable_sort(ordered, {}, &SampledRecord::timeMs);
    const double copiesPerWeight = static_cast<double>(records.size()) / traffic();
    // Fractions of a copy carry over within a partition, so that each partition keeps its share.
    std::vector<double> owed(partitions, 0.5);
    KeyList list;
    Contents contents;
    for (const SampledRecord& record : ordered) {
        double& copies = owed[record.partition];
        copies += record.weight * copiesPerWeight;
        while (copies >= 1) {
            list.append(record.key == SampledRecord::nullKey ? std::nullopt : distinct[record.key]);
            contents.push_back(record.content);
            --copies;
        }
    }
    workload.pattern = KeyPattern::Sampled;
    workload.sampledTopic = topic;
    workload.sampled = list;
    workload.contents =
        std::ranges::count(contents, nullptr) == 0 ? std::make_shared<const Contents>(std::move(contents)) : nullptr;
    workload.rekey = {};
}

TopicSample withoutWindows(TopicSample sample)
{
    if (sample.keys.empty() ||
        !std::ranges::all_of(sample.keys, [](const std::string& key) { return WindowedKey::split(key).has_value(); })) {
        return sample;
    }
    SampleBuilder builder(sample.topic, sample.partitions);
    // Another application may end its keys in a time too, and hash all of each.
    std::int64_t betterWithout = 0;
    for (const SampledRecord& record : sample.records) {
        const Key whole = record.key == SampledRecord::nullKey ? Key() : sample.keys[record.key];
        const Key bare = whole ? Key(WindowedKey::split(*whole)->key) : whole;
        const auto fits = [&](Key key) {
            return key && static_cast<int>(hash::murmur2(*key) & INT32_MAX) % sample.partitions == record.partition ? 1
                                                                                                                    : 0;
        };
        betterWithout += fits(bare) - fits(whole);
        builder.add(bare, record.partition, record.timeMs, record.bytes);
        SampledRecord& added = builder.sample().records.back();
        added.key = std::exchange(added, record).key;
    }
    if (betterWithout >= 0) {
        sample.keys = std::move(builder.sample().keys);
        sample.records = std::move(builder.sample().records);
        sample.caveats.append("The keys end in a Kafka Streams window suffix. Kafka Streams partitions by the key "
                              "without that suffix, so the suffix is ignored here.");
    }
    return sample;
}

void SampleBuilder::add(Key key, int partition, std::int64_t timeMs, size_t bytes)
{
    int index = SampledRecord::nullKey;
    if (key) {
        const auto [entry, isNew] = m_indexes.try_emplace(std::string(*key), std::ssize(m_sample.keys));
        if (isNew) {
            m_sample.keys.push_back(entry->first);
        }
        index = entry->second;
    }
    m_sample.records.push_back({index, partition, timeMs, bytes});
}

} // namespace topicscope
