#include "models/problems/transaction_checks.h"

#include "models/base/format.h"

namespace topicscope {
namespace {

constexpr qint64 leastOpenMs = 30'000;
/// The brokers' clocks may differ from ours, so part of the age must have been seen.
constexpr qint64 leastSeenMs = 8000;
constexpr size_t mostPartitionsExamined = 1000;

bool hangs(const Blockage& blockage)
{
    return blockage.transaction && blockage.transaction->verdict == OpenTransaction::Verdict::Hanging;
}

QString ageText(qint64 sinceMs)
{
    return format::duration(std::max<qint64>(Clock::epochMs() - sinceMs, 1000) / 1000.0);
}

/// The blockages are those of one producer.
Problem transactionProblem(const std::vector<const Blockage*>& blockages, QStringList groups)
{
    const Blockage& first = *blockages.front();
    const TopicPartition& place = first.partition.place;
    Problem problem{.kind = ProblemKind::OpenTransaction,
                    .topic = place.topic,
                    .partition = place.partition,
                    .sinceMs = first.sinceMs()};
    QString where = QString("partition %1 of %2").arg(place.partition).arg(place.topic);
    if (blockages.size() > 1) {
        where += " and " + format::counted(std::ssize(blockages) - 1, "other partition");
    }
    problem.statement = QString("%1 %2 blocks read_committed consumers of %3.")
                            .arg(hangs(first) ? "The hanging" : "The open",
                                 first.transaction ? first.transaction->name() : "transaction", where);
    for (const Blockage* each : blockages) {
        problem.weight += static_cast<double>(each->partition.end - each->partition.stable);
    }
    QStringList evidence{
        QString("It has been open for %1%2, starting at offset %3. %4 hidden from read_committed consumers.")
            .arg(first.transaction && !hangs(first) ? "" : "at least ", ageText(problem.sinceMs),
                 QString::number(first.partition.stable),
                 format::counted(std::llround(problem.weight), "offset") + (problem.weight == 1 ? " is" : " are"))};
    groups.removeDuplicates();
    if (!groups.isEmpty()) {
        problem.group = groups.size() == 1 ? groups.front() : QString();
        evidence.append(
            QString("Groups waiting: %1%2.").arg(groups.mid(0, 3).join(", "), groups.size() > 3 ? " and more" : ""));
    }
    if (hangs(first)) {
        evidence.append("No coordinator tracks this transaction, so it stays open until you abort it.");
    } else if (first.transaction && first.transaction->transaction) {
        evidence.append(QString("The transaction's timeout is %1.")
                            .arg(format::duration(first.transaction->transaction->timeoutMs / 1000.0)));
    }
    problem.evidence = evidence.join(' ');
    return problem;
}

} // namespace

qint64 Blockage::sinceMs() const
{
    return transaction && transaction->sinceMs() > 0 ? std::min(transaction->sinceMs(), seenMs) : seenMs;
}

QString Blockage::sentence() const
{
    return QString("Partition %1 waits behind the %2 %3, which has been open for %4.")
        .arg(QString::number(partition.place.partition), hangs(*this) ? "hanging" : "open",
             transaction ? transaction->name() : "transaction", ageText(sinceMs()));
}

const Blockage* Blockages::find(const TopicPartition& place) const
{
    const auto found = std::ranges::lower_bound(lasting, place, std::less(),
                                                [](const Blockage& each) { return each.partition.place; });
    return found != lasting.end() && found->partition.place == place ? &*found : nullptr;
}

Blockages BlockageMeter::read(Cluster& cluster, const Metadata& metadata, const std::stop_token& stop)
{
    const HeldPartitions now = findHeldPartitions(cluster, metadata, stop);
    const qint64 nowMs = Clock::epochMs();
    auto before = std::exchange(m_held, {});
    // A partition that does not answer stays as it was.
    for (const TopicPartition& place : now.unread) {
        m_held.insert(before.extract(place));
    }
    Blockages blockages;
    std::vector<TopicPartition> lasting;
    for (const HeldPartition& held : now.held) {
        if (const auto same = before.find(held.place);
            same != before.end() && same->second.partition.stable == held.stable) {
            m_held.insert(before.extract(same)).position->second.partition = held;
            lasting.push_back(held.place);
        } else {
            m_held[held.place] = {held, nowMs};
            blockages.hasNew = true;
        }
    }
    // A producer such as Flink keeps each transaction open until its next checkpoint, and is judged by that rhythm.
    for (const auto& [place, ended] : before) {
        const qint64 lastedMs = hangs(ended) ? 0 : nowMs - ended.sinceMs();
        m_usual[place] = {lastedMs, nowMs + 2 * lastedMs};
    }
    std::erase_if(m_usual,
                  [&](const auto& each) { return each.second.forgetAtMs < nowMs && !m_held.contains(each.first); });

    lasting.resize(std::min(lasting.size(), mostPartitionsExamined));
    const OpenTransactions open = readOpenTransactions(cluster, lasting, stop);
    blockages.gap = open.gap;
    for (const OpenTransaction& each : open.found) {
        // The log may begin after the start of a transaction that has hung for long.
        if (Blockage& blockage = m_held.at(each.write.place); each.write.startOffset <= blockage.partition.stable) {
            blockage.transaction = each;
        }
    }
    for (auto& [place, blockage] : m_held) {
        if (blockage.seenMs < nowMs) {
            blockage.usualMs = m_usual.contains(place) ? m_usual.at(place).ms : 0;
            blockages.lasting.push_back(blockage);
        }
    }
    return blockages;
}

void checkTransactions(const Blockages& blockages, const std::map<TopicPartition, QStringList>& waitingGroups,
                       Findings& findings)
{
    const qint64 nowMs = Clock::epochMs();
    std::map<QString, std::pair<std::vector<const Blockage*>, QStringList>> bySubject;
    for (const Blockage& each : blockages.lasting) {
        const bool old =
            nowMs - each.sinceMs() >= std::max(leastOpenMs, 2 * each.usualMs) && nowMs - each.seenMs >= leastSeenMs;
        if (old || hangs(each)) {
            const TopicPartition& place = each.partition.place;
            auto& [held, groups] =
                bySubject[each.transaction ? QString::number(each.transaction->write.producerId) : place.topic];
            held.push_back(&each);
            groups += waitingGroups.contains(place) ? waitingGroups.at(place) : QStringList();
        }
    }
    for (const auto& [subject, found] : bySubject) {
        Problem problem = transactionProblem(found.first, found.second);
        problem.subject = subject;
        findings.add(problem);
    }
}

} // namespace topicscope
