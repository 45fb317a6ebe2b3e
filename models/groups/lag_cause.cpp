#include "models/groups/lag_cause.h"

#include "models/base/format.h"

namespace topicscope {
namespace {

/// Returns the partition or member with the most lag and its share, if that is at least 1.4 times an even share.
template <class Holder>
std::optional<std::pair<Holder, double>> largestLagShare(const std::map<Holder, double>& lags, double total)
{
    const auto most = std::ranges::max_element(lags, {}, [](const auto& each) { return each.second; });
    if (most == lags.end() || most->second * static_cast<double>(lags.size()) < 1.4 * total) {
        return std::nullopt;
    }
    return std::pair(most->first, most->second / total);
}

/// Where consumers share each partition, the slow consumer is the one with the most unacknowledged messages.
QString slowConsumerSentence(const Group& group)
{
    std::map<int, double> held;
    double total = 0;
    for (int member = 0; member < std::ssize(group.members); ++member) {
        total += held[member] = static_cast<double>(group.members[member].unacknowledged.value_or(0));
    }
    const auto found = total > 0 ? largestLagShare(held, total) : std::nullopt;
    return found ? QString("Consumer %1 holds %2 of the unacknowledged messages.")
                       .arg(group.members[found->first].id, format::percent(found->second))
                 : QString();
}

} // namespace

QString lagHolders(const GroupLag& lag, const QString& topic, const Dialect& dialect)
{
    if (std::ranges::any_of(lag.partitions, [](const PartitionLag& partition) { return partition.readers > 1; })) {
        if (QString consumer = slowConsumerSentence(lag.group); !consumer.isEmpty()) {
            return consumer;
        }
    }
    std::map<TopicPartition, double> byPartition;
    std::map<int, double> byMember;
    for (const PartitionLag& partition : lag.partitions) {
        if (const auto behind = partition.lag(); behind && (topic.isEmpty() || partition.place.topic == topic)) {
            byPartition[partition.place] = static_cast<double>(*behind);
            if (partition.member && partition.readers == 1) {
                byMember[*partition.member] += static_cast<double>(*behind);
            }
        }
    }
    const LagTotal total = lag.total(topic);
    QStringList sentences;
    if (const auto found = largestLagShare(byPartition, static_cast<double>(total.sum))) {
        sentences.append(QString("Partition %1%2 has %3 of the lag.")
                             .arg(QString::number(found->first.partition),
                                  topic.isEmpty() ? " of " + shortName(found->first.topic) : QString(),
                                  format::percent(found->second)));
    }
    if (const auto found = largestLagShare(byMember, static_cast<double>(total.sum))) {
        sentences.append(dialect.text(Phrase::MemberHoldsLag)
                             .arg(lag.group.members[found->first].id.right(4), format::percent(found->second)));
    }
    return sentences.join(' ');
}

QString lagCause(const GroupLag& lag, const Pace& pace, const QString& topic, const Dialect& dialect)
{
    const LagTotal total = lag.total(topic);
    if (total.sum == 0 || Outlook::of(total, pace).kind < Outlook::Kind::Steady) {
        return {};
    }
    if (lag.group.members.empty() && !(pace.consume > 0)) {
        return dialect.text(Phrase::NothingIsReading);
    }
    if (lag.group.kind == GroupKind::Subscription && pace.consume == 0) {
        return "Its consumers are attached, but acknowledge nothing.";
    }
    return QString("Consumers read %1 msg/s, while producers write %2 msg/s. %3")
        .arg(format::rate(pace.consume), format::rate(pace.produce), lagHolders(lag, topic, dialect))
        .trimmed();
}

} // namespace topicscope
