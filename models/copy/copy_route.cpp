#include "models/copy/copy_route.h"

#include "models/base/format.h"

#include <QRandomGenerator>

namespace topicscope {

CopyRoute::CopyRoute(const CopyRequest& request, CopyStatus& status)
    : m_request(request), m_status(status), m_topic(request.destination.cluster->fullName(request.topic)),
      m_schemaIds(request, status)
{
    std::ranges::transform(request.droppedHeaders, std::back_inserter(m_droppedHeaders), &QString::toStdString);
}

bool CopyRoute::chooses(const RecordView& record)
{
    if (!m_request.isRedrive()) {
        return true;
    }
    m_letter = DeadLetter::of(record.headers);
    if (!m_letter) {
        ++m_notLetters;
        return false;
    }
    const LetterGroup group{m_letter->exception, m_letter->topic};
    if (m_status.letterGroups.size() < limits::redriveGroups || m_status.letterGroups.contains(group)) {
        ++m_status.letterGroups[group];
    }
    const std::set<LetterGroup>& chosen = m_request.letterGroups;
    const bool isChosen = chosen.empty() || chosen.contains(group) || chosen.contains({group.exception, {}}) ||
                          chosen.contains({group.exception.section('.', -1), {}});
    m_choseAny |= isChosen;
    return isChosen;
}

std::optional<Error> CopyRoute::unmatchedChoice() const
{
    if (m_request.letterGroups.empty() || m_choseAny || m_request.resume ||
        m_status.scan.state == ScanStatus::State::Stopped) {
        return std::nullopt;
    }
    return Error{ErrorKind::NotFound,
                 QString("No dead letter has the exception '%1'.").arg(m_request.letterGroups.begin()->exception)};
}

Result<> CopyRoute::checkResumable(const CopyProgress& progress, const std::stop_token& stop)
{
    if (progress.placement != m_request.placement()) {
        return fail(ErrorKind::InvalidConfig,
                    QString("The interrupted copy chose partitions by '%1', but this copy would use '%2'.")
                        .arg(progress.placement, m_request.placement()),
                    {}, "Use the same partitioning as before, so that each key's records stay in one partition.");
    }
    for (const auto& [topic, id] : progress.destinationIds.asKeyValueRange()) {
        const auto target = targetNamed(topic, stop);
        if (!target) {
            return Failure(target.error());
        }
        if (const QString& now = (*target)->destination.topic.id; !id.isEmpty() && !now.isEmpty() && id != now) {
            return fail(ErrorKind::Other,
                        QString("'%1' has been deleted and created again, so the records already copied are lost.")
                            .arg(shortName(topic)),
                        {}, "The copy can only start over.");
        }
    }
    // These may change, since that is how some refusals are mended.
    if (progress.alterations != m_request.alterations()) {
        m_status.notes.append(QString("The earlier records were sent with %1, and the rest with %2.")
                                  .arg(progress.alterations, m_request.alterations()));
    }
    return {};
}

Result<CopyRoute::Target*> CopyRoute::targetNamed(const QString& topic, const std::stop_token& stop)
{
    auto found = m_targets.find(topic);
    if (found == m_targets.end()) {
        // On Pulsar a topic has a short name too, and two producers for one topic would not keep the order.
        if (const QString fullName = m_request.destination.cluster->fullName(topic); fullName != topic) {
            return targetNamed(fullName, stop);
        }
        if (m_targets.size() == limits::redriveTopics) {
            return fail(ErrorKind::Other,
                        QString("The dead letters come from more than %1 original topics.").arg(limits::redriveTopics),
                        {}, "Redrive them in smaller sets: add a search, or choose fewer exceptions.");
        }
        Cluster& cluster = *m_request.destination.cluster;
        const Partitioner* partitioner = m_request.partitioner
                                             ? m_request.partitioner
                                             : *findPartitioner(cluster.dialect().producers().defaultPartitioner);
        auto target = Destination::open(cluster, topic, stop).map([&](const Destination& destination) {
            return Target{
                static_cast<int>(m_targets.size()), destination,
                Placer(*partitioner, destination.topic.partitionCount(), QRandomGenerator::global()->generate64())};
        });
        found = m_targets.emplace(topic, std::move(target)).first;
    }
    return found->second.map([](Target& target) { return &target; });
}

std::vector<Producer*> CopyRoute::producers() const
{
    std::vector<Producer*> open;
    for (const auto& [topic, target] : m_targets) {
        if (target && target->producer) {
            open.push_back(target->producer.get());
        }
    }
    return open;
}

bool CopyRoute::drops(std::string_view header) const
{
    return (m_letter && isDeadLetterHeader(header)) ||
           std::ranges::any_of(m_droppedHeaders, [&](std::string_view name) {
               return name.ends_with('*') ? header.starts_with(name.substr(0, name.size() - 1)) : header == name;
           });
}

Result<int> CopyRoute::place(Target& target, const RecordView& record)
{
    if (m_letter && !m_request.partitioner) {
        if (m_letter->partition && target.destination.checkPartition(*m_letter->partition)) {
            return *m_letter->partition;
        }
        ++m_rerouted;
    }
    if (m_request.keepPartitions) {
        return target.destination.checkPartition(record.partition).map([&] { return record.partition; });
    }
    return target.placer.place(record.key, record.size());
}

void CopyRoute::noteTimes(const Destination& destination, const RecordView& record)
{
    if (!m_request.newTimestamps) {
        m_restamped |= destination.stampedByBroker;
        m_expired += record.timestamp > 0 && record.timestamp < destination.retainedSince ? 1 : 0;
    }
}

Result<CopyRoute::Routed> CopyRoute::route(const QString& from, const RecordView& record, const std::stop_token& stop)
{
    const auto target = targetNamed(m_letter ? m_letter->topic : m_topic, stop);
    if (!target) {
        return Failure(target.error());
    }
    const Destination& destination = (*target)->destination;
    m_headers.clear();
    std::ranges::copy_if(record.headers, std::back_inserter(m_headers),
                         [this](const HeaderView& header) { return !drops(header.name); });
    RecordView sent = record;
    sent.headers = m_headers;
    const QString& to = destination.topic.name;
    // The key comes first, since its new bytes decide the partition.
    const auto partition =
        m_schemaIds.carryOver(Part::Key, from, to, sent.key, m_headers, m_key, stop)
            .and_then(
                [&] { return m_schemaIds.carryOver(Part::Value, from, to, sent.value, m_headers, m_value, stop); })
            .and_then([&] { return place(**target, sent); });
    if (!partition) {
        return Failure(partition.error());
    }
    noteTimes(destination, record);
    m_brokerSchemas |= record.schemaVersion >= 0;
    const bool keepsTime = !m_request.newTimestamps && !destination.stampedByBroker;
    const Routed routed{*target,
                        {sent.key, sent.value, *partition, m_headers,
                         keepsTime ? std::optional(record.timestamp) : std::nullopt, record.eventTime}};
    return destination.checkOutgoing(*m_request.destination.cluster, routed.record).map([&] { return routed; });
}

void CopyRoute::finishNotes()
{
    QStringList& notes = m_status.notes;
    if (m_notLetters > 0) {
        notes.append(QString("Left out: %1 without dead-letter headers.").arg(format::counted(m_notLetters, "record")));
    }
    if (m_rerouted > 0) {
        notes.append(
            QString("For %1, the original partition is not given or does not exist, so the partition is chosen by key.")
                .arg(format::counted(m_rerouted, "record")));
    }
    if (m_expired > 0) {
        notes.append(QString("For %1, the timestamp is older than the destination's retention, so the broker may soon "
                             "delete the copy. New timestamps avoid that.")
                         .arg(format::counted(m_expired, "record")));
    }
    if (m_restamped) {
        notes.append("The destination's brokers set each record's timestamp on arrival, so the original timestamps are "
                     "not kept.");
    }
    if (m_brokerSchemas) {
        notes.append(
            "The source's brokers keep a schema for these records. The bytes are copied, but the schema is not.");
    }
}

} // namespace topicscope
