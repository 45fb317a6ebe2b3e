#include "models/pulsar/ledgers.h"

#include "models/pulsar/names.h"

#include <QRegularExpression>

namespace topicscope::pulsar {

Log Log::of(const QJsonObject& internalStats, const Log& earlier)
{
    Log log{.storedBytes = internalStats["totalSize"].toInteger(),
            .entriesAdded = internalStats["entriesAddedCounter"].toInteger()};
    const auto last = MessageId::parse(internalStats["lastConfirmedEntry"].toString());
    std::optional<std::int64_t> shift;
    for (const QJsonValue each : internalStats["ledgers"].toArray()) {
        Ledger ledger{each["ledgerId"].toInteger(), log.end(), std::max<std::int64_t>(each["entries"].toInteger(), 0)};
        // A ledger that is still open is listed with no entries.
        if (last && last->ledger == ledger.id) {
            ledger.entries = last->entry + 1;
        }
        if (const auto known = shift ? std::nullopt : earlier.offsetOf({ledger.id, 0})) {
            shift = std::max<std::int64_t>(*known - ledger.first, 0);
        }
        log.ledgers.push_back(ledger);
    }
    for (Ledger& ledger : log.ledgers) {
        ledger.first += shift.value_or(earlier.end());
    }
    const QJsonObject cursors = internalStats["cursors"].toObject();
    for (auto cursor = cursors.begin(); cursor != cursors.end(); ++cursor) {
        // Cursor names are form-encoded, with '+' for a space.
        const QString name = QUrl::fromPercentEncoding(cursor.key().toUtf8().replace('+', ' '));
        const QJsonObject state = cursor.value().toObject();
        log.acknowledged[name] = MessageId::parse(state["markDeletePosition"].toString()).value_or(MessageId());
        static const QRegularExpression range(R"(\((\d+):(-?\d+)\.\.(\d+):(-?\d+)\])");
        for (const auto& match : range.globalMatch(state["individuallyDeletedMessages"].toString())) {
            const auto after = [&](int part) {
                return log.seek(
                    {match.captured(part).toLongLong(), match.captured(part + 1).toInt() + std::int64_t{1}});
            };
            log.acknowledgedAhead[name] += after(3) - after(1);
        }
    }
    log.compactedApart = internalStats["compactedLedger"]["entries"].toInteger() > 0;
    return log;
}

std::int64_t Log::seek(const MessageId& id) const
{
    const auto ledger = std::ranges::lower_bound(ledgers, id.ledger, {}, &Ledger::id);
    if (ledger == ledgers.end()) {
        return end();
    }
    return ledger->first + (ledger->id == id.ledger ? std::clamp<std::int64_t>(id.entry, 0, ledger->entries) : 0);
}

std::optional<std::int64_t> Log::offsetOf(const MessageId& id) const
{
    const auto ledger = std::ranges::lower_bound(ledgers, id.ledger, {}, &Ledger::id);
    return ledger == ledgers.end() || ledger->id != id.ledger ? std::nullopt : std::optional(ledger->first + id.entry);
}

bool Log::holds(const MessageId& id) const
{
    const auto ledger = std::ranges::find(ledgers, id.ledger, &Ledger::id);
    return ledger != ledgers.end() && id.entry <= ledger->entries;
}

MessageId Log::idAt(std::int64_t offset) const
{
    const Ledger& ledger = *std::prev(std::ranges::upper_bound(ledgers, offset, {}, &Ledger::first));
    return {ledger.id, offset - ledger.first};
}

Log Ledgers::known(const QString& name) const
{
    const std::scoped_lock lock(m_mutex);
    return m_known.value(name);
}

Log Ledgers::assignOffsets(const QString& name, const QJsonObject& internalStats)
{
    const std::scoped_lock lock(m_mutex);
    Log& last = m_known[name];
    Log log = Log::of(internalStats, last);
    // Replies may arrive out of order, so keep the ledgers of the newest.
    if (log.end() >= last.end()) {
        last.ledgers = log.ledgers;
    }
    return log;
}

Result<Log> Ledgers::read(const Topic& topic, int partition, const std::stop_token& stop)
{
    if (topic.transient) {
        return Log();
    }
    const QString name = holderOf(topic, partition);
    const auto stats =
        withMissingPermission("the permission to consume", m_admin.get(pathOf(name) + "/internalStats", stop));
    // A partition need not exist until a client uses it.
    if (!stats && stats.error().kind == ErrorKind::NotFound && topic.partitioned &&
        m_admin.get(pathOf(topic.name) + "/partitions", stop)) {
        return Log();
    }
    return stats.map([&](const QJsonValue& json) { return assignOffsets(name, json.toObject()); });
}

std::map<int, Result<Log>> Ledgers::read(const Topic& topic, const std::stop_token& stop)
{
    const bool together = topic.partitionCount() > 1 && !topic.transient;
    const auto replies = together ? askPartitions(m_admin, topic, "internalStats", stop) : PartitionReplies();
    std::map<int, Result<Log>> logs;
    for (const Partition& partition : topic.partitions) {
        if (!replies && replies.error().kind != ErrorKind::NotFound) {
            logs[partition.id] = Failure(replies.error());
        } else if (replies && replies->contains(partition.id)) {
            logs[partition.id] = assignOffsets(holderOf(topic, partition.id), replies->at(partition.id));
        } else {
            logs[partition.id] = read(topic, partition.id, stop);
        }
    }
    return logs;
}

QString holderOf(const Topic& topic, int partition)
{
    return topic.partitioned ? partitionName(topic.name, partition) : topic.name;
}

} // namespace topicscope::pulsar
