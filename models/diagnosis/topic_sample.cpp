#include "models/diagnosis/topic_sample.h"

#include "models/base/format.h"

#include <algorithm>
#include <numeric>

namespace topicscope {

double TopicSample::traffic() const
{
    return std::transform_reduce(records.begin(), records.end(), 0.0, std::plus(), std::mem_fn(&SampledRecord::weight));
}

QString TopicSample::extent() const
{
    const QString stretch = fromMs ? "since " + format::moment(*fromMs) : "in the whole log";
    if (complete) {
        return QString("Read all of the %1 %2").arg(format::counted(std::ssize(records), "record"), stretch);
    }
    return QString("Sampled %1 of about %2 records %3")
        .arg(format::count(std::ssize(records)), format::count(std::llround(traffic())), stretch);
}

KeyList TopicSample::keyList() const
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
    for (const SampledRecord& record : ordered) {
        double& copies = owed[record.partition];
        copies += record.weight * copiesPerWeight;
        while (copies >= 1) {
            list.append(record.key == SampledRecord::nullKey ? std::nullopt : distinct[record.key]);
            --copies;
        }
    }
    return list;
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
