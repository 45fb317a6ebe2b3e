#include "models/messages/latest_values.h"

#include "models/base/format.h"

#include <unordered_map>

namespace topicscope {
namespace {

class LatestRecords {
public:
    Result<> keep(const QString& topic, const RecordView& record, const Codecs& codecs)
    {
        if (!record.key) {
            ++m_keyless;
            return {};
        }
        OfTopic& ofTopic = m_topics.try_emplace(topic, codecs).first->second;
        const auto [place, isNew] = ofTopic.byKey.try_emplace(std::string(*record.key));
        Record& kept = place->second;
        m_keys += isNew ? 1 : 0;
        const bool elsewhere = !isNew && kept.partition != record.partition;
        m_spread |= elsewhere;
        if (!elsewhere || std::pair(record.timestamp, record.partition) > std::pair(kept.timestamp, kept.partition)) {
            m_bytes += record.size() - kept.size();
            kept = Record::copyOf(topic, record);
        }
        if (m_keys > limits::latestKeys || m_bytes > limits::latestBytes) {
            return fail(ErrorKind::Other,
                        QString("The latest values exceed the limit of %1 keys or %2.")
                            .arg(format::count(limits::latestKeys), format::bytes(limits::latestBytes)),
                        {}, "Read fewer partitions or a shorter time, or use a query, which has no such limit.");
        }
        return {};
    }

    [[nodiscard]] std::vector<const Record*> inLogOrder() const
    {
        std::vector<const Record*> records;
        for (const auto& [topic, ofTopic] : m_topics) {
            for (const auto& [key, record] : ofTopic.byKey) {
                records.push_back(&record);
            }
        }
        std::ranges::sort(records, {}, &Record::logOrder);
        return records;
    }

    [[nodiscard]] const Codecs& codecsOf(const QString& topic) const { return m_topics.at(topic).codecs; }

    [[nodiscard]] QStringList notes(std::int64_t deleted) const
    {
        QStringList notes;
        if (deleted > 0) {
            notes.append(QString("For %1, the latest record is a tombstone.").arg(format::counted(deleted, "key")));
        }
        if (m_keyless > 0) {
            notes.append(QString("Left out: %1 without a key.").arg(format::counted(m_keyless, "record")));
        }
        if (m_spread) {
            notes.append("Some keys are in several partitions. For each such key, the record with the latest timestamp "
                         "is used.");
        }
        return notes;
    }

private:
    struct OfTopic {
        Codecs codecs;
        std::unordered_map<std::string, Record> byKey;
    };

    std::map<QString, OfTopic> m_topics;
    size_t m_keys = 0;
    size_t m_bytes = 0;
    std::int64_t m_keyless = 0;
    bool m_spread = false;
};

} // namespace

Result<ScanStatus> scanLatestValues(Cluster& cluster, const ScanRequest& request, const ScanSink& sink,
                                    const std::stop_token& stop)
{
    const auto matcher = request.follow ? invalid("A tail never ends, so it cannot tell the latest value of each key.",
                                                  "Read until the end instead.")
                                        : Matcher::compile(request.query);
    if (!matcher) {
        return Failure(matcher.error());
    }
    ScanRequest everything = request;
    everything.latestOfEachKey = false;
    everything.query = {.key = request.query.key};
    everything.maxMatches.reset();
    LatestRecords latest;
    std::vector<TopicPartition> ended;
    const auto progress = [&](ScanStatus status) {
        status.filtered = false;
        sink.progress(status);
    };
    auto status = scan(cluster, everything,
                       {std::bind_front(&LatestRecords::keep, &latest), progress, sink.planned,
                        [&](const TopicPartition& place) { ended.push_back(place); }, sink.lost},
                       stop);
    if (!status) {
        return status;
    }
    progress(*status);
    const std::vector<const Record*> records = latest.inLogOrder();
    status->filtered = !request.query.empty();
    status->keys = std::ssize(records);
    status->matched = 0;
    std::int64_t deleted = 0;
    auto reported = Clock::now();
    std::vector<HeaderView> headers;
    for (const Record* record : records) {
        // After a stop, a value that was read may not be the latest.
        if (stop.stop_requested() || status->matched == request.maxMatches) {
            status->state = stop.stop_requested() ? ScanStatus::State::Stopped : ScanStatus::State::CountReached;
            ended.clear();
            break;
        }
        if (Clock::now() - reported > std::chrono::milliseconds(100)) {
            ScanStatus delivering = *status;
            delivering.state = ScanStatus::State::Reading;
            sink.progress(delivering);
            reported = Clock::now();
        }
        const RecordView view = record->view(headers);
        const Codecs& codecs = latest.codecsOf(record->topic);
        const auto [matches, unsearchable] = matcher->test(view, codecs);
        status->unsearchable += unsearchable ? 1 : 0;
        if (const auto taken = matches ? sink.record(record->topic, view, codecs) : Result<>(); !taken) {
            return Failure(taken.error());
        }
        status->matched += matches ? 1 : 0;
        deleted += matches && !record->value ? 1 : 0;
    }
    std::ranges::for_each(ended, sink.ended);
    status->notes += latest.notes(deleted);
    return status;
}

} // namespace topicscope
