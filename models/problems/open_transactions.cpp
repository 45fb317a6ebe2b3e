#include "models/problems/open_transactions.h"

#include "models/base/format.h"
#include "models/cluster/changes.h"

#include <set>

namespace topicscope {
namespace {

using Verdict = OpenTransaction::Verdict;

bool isStillOpen(const OpenWrite& write, const Result<std::vector<OpenWrite>>& open)
{
    return open && std::ranges::any_of(*open, [&](const OpenWrite& each) {
               return each.producerId == write.producerId && each.startOffset == write.startOffset;
           });
}

/// Fills in each transaction's verdict from the coordinators' answers.
void askCoordinators(TransactionAdmin& admin, OpenTransactions& open, const std::stop_token& stop)
{
    std::set<std::int64_t> producers;
    for (const OpenTransaction& each : open.found) {
        producers.insert(each.write.producerId);
    }
    const auto listed = admin.listTransactions({producers.begin(), producers.end()}, stop);
    if (!listed) {
        open.gap = listed.error();
        return;
    }
    const auto described = admin.describeTransactions(listed->transactions, stop);
    std::map<std::int64_t, const Result<Transaction>*> byProducer;
    for (size_t i = 0; i < described.size(); ++i) {
        byProducer[listed->transactions[i].producerId] = &described[i];
    }
    for (OpenTransaction& each : open.found) {
        const Result<Transaction>* known = byProducer[each.write.producerId];
        if (const auto doubt = known ? firstError(*known) : listed->gap) {
            open.gap = doubt;
            continue;
        }
        each.transaction = known ? std::optional(**known) : std::nullopt;
        // A coordinator leaves out the topics that the account may not describe, but it could read this one.
        const bool held = known && (*known)->open() && std::ranges::count((*known)->partitions, each.write.place) > 0;
        each.verdict = held ? Verdict::Running : Verdict::Hanging;
    }
}

} // namespace

qint64 OpenTransaction::sinceMs() const
{
    return verdict == Verdict::Running ? transaction->startedMs : write.lastTimestampMs;
}

QString OpenTransaction::name() const
{
    return QString("transaction %1of producer %2")
        .arg(transaction ? transaction->id + ' ' : "", QString::number(write.producerId));
}

HeldPartitions findHeldPartitions(Cluster& cluster, const Metadata& metadata, const std::stop_token& stop)
{
    // Ends are read first, so that a partition without transactions never seems held.
    constexpr std::chrono::seconds patience{5};
    const auto ends = cluster.offsetReader(metadata, LogEnd::End)->sweep(Clock::now() + patience, stop);
    const auto stables = cluster.offsetReader(metadata, LogEnd::Stable)->sweep(Clock::now() + patience, stop);
    HeldPartitions found;
    size_t position = 0;
    for (const Topic& topic : metadata.topics) {
        for (const Partition& partition : topic.partitions) {
            const std::int64_t end = ends[position].offset;
            const std::int64_t stable = stables[position++].offset;
            if (end == unknownOffset || stable == unknownOffset) {
                found.unread.push_back({topic.name, partition.id});
            } else if (stable < end) {
                found.held.push_back({{topic.name, partition.id}, stable, end});
            }
        }
    }
    return found;
}

OpenTransactions readOpenTransactions(Cluster& cluster, const std::vector<TopicPartition>& places,
                                      const std::stop_token& stop)
{
    TransactionAdmin* admin = cluster.transactions();
    if (!admin) {
        return {.gap = unsupported("read transactions").value()};
    }
    OpenTransactions open;
    if (places.empty()) {
        return open;
    }
    for (const auto& [place, writes] : admin->readOpenWrites(places, stop)) {
        open.gap = writes ? open.gap : writes.error();
        for (const OpenWrite& write : writes.value_or(std::vector<OpenWrite>())) {
            open.found.push_back({write});
        }
    }
    if (open.found.empty()) {
        return open;
    }
    askCoordinators(*admin, open, stop);

    // A transaction that ended between the two questions would pass for one that hangs.
    std::set<TopicPartition> suspects;
    for (const OpenTransaction& each : open.found) {
        if (each.verdict == Verdict::Hanging) {
            suspects.insert(each.write.place);
        }
    }
    if (!suspects.empty()) {
        const auto again = admin->readOpenWrites({suspects.begin(), suspects.end()}, stop);
        std::erase_if(open.found, [&](const OpenTransaction& each) {
            if (each.verdict != Verdict::Hanging) {
                return false;
            }
            const auto& writes = again.at(each.write.place);
            open.gap = writes ? open.gap : writes.error();
            return !isStillOpen(each.write, writes);
        });
    }
    return open;
}

OpenTransactions findOpenTransactions(Cluster& cluster, const Metadata& part, const std::stop_token& stop)
{
    const HeldPartitions found = findHeldPartitions(cluster, part, stop);
    std::vector<TopicPartition> places;
    std::ranges::transform(found.held, std::back_inserter(places), &HeldPartition::place);
    OpenTransactions open = readOpenTransactions(cluster, places, stop);
    if (!open.gap && !found.unread.empty()) {
        open.gap = {ErrorKind::Unreachable,
                    QString("%1 could not be read, such as %2.")
                        .arg(format::counted(std::ssize(found.unread), "partition"), logName(found.unread.front()))};
    }
    return open;
}

Result<TransactionList> readTransactions(Cluster& cluster, const std::stop_token& stop,
                                         const std::optional<QString>& onlyId)
{
    TransactionAdmin* admin = cluster.transactions();
    if (!admin) {
        return unsupported("list transactions");
    }
    return admin->listTransactions({}, stop).map([&](TransactionList list) {
        std::vector<Transaction>& all = list.transactions;
        std::erase_if(all, [&](const Transaction& each) { return onlyId && each.id != *onlyId; });
        std::ranges::stable_partition(all, &Transaction::open);
        const auto described = admin->describeTransactions(
            {all.begin(), all.begin() + std::min(all.size(), limits::describedTransactions)}, stop);
        for (size_t i = 0; i < described.size(); ++i) {
            all[i] = described[i].value_or(all[i]);
            list.gap = described[i] ? list.gap : described[i].error();
        }
        std::ranges::sort(all, {}, &Transaction::id);
        return list;
    });
}

Result<OpenTransaction> abortHangingTransaction(const GatedCluster& cluster, const TopicPartition& place,
                                                std::int64_t startOffset, const std::stop_token& stop)
{
    TransactionAdmin* admin = cluster->transactions();
    Intent intent{
        QString("Abort the hanging transaction at offset %1 of %2").arg(QString::number(startOffset), logName(place))};
    if (const auto possible = checkPossible(cluster, admin, "abort transactions", intent.action); !possible) {
        return Failure(possible.error());
    }
    const OpenTransactions open = readOpenTransactions(*cluster, {place}, stop);
    const auto found =
        std::ranges::find(open.found, startOffset, [](const OpenTransaction& each) { return each.write.startOffset; });
    if (open.gap && (found == open.found.end() || found->verdict == Verdict::Unknown)) {
        return fail(open.gap->kind, "Nothing was aborted, because it is not certain that the transaction is hanging.",
                    open.gap->oneLine(), open.gap->advice);
    }
    if (found == open.found.end()) {
        return fail(ErrorKind::NotFound, QString("No open transaction starts at offset %1 of %2.")
                                             .arg(QString::number(startOffset), logName(place)));
    }
    if (found->verdict != Verdict::Hanging) {
        return fail(ErrorKind::Other, QString("The %1 is not hanging, so it was not aborted.").arg(found->name()), {},
                    QString("The coordinator still tracks this transaction. Unless the producer ends it first, the "
                            "coordinator will abort it %1 after it began.")
                        .arg(format::duration(found->transaction->timeoutMs / 1000.0)));
    }
    intent.values.push_back({found->name() + " in " + logName(place), "open", "aborted"});
    return cluster.gate().pass(intent, stop, [&](const Permit& permit) {
        return admin->abortWrite(permit, found->write, stop).and_then([&]() -> Result<OpenTransaction> {
            const auto after = admin->readOpenWrites({place}, stop).at(place);
            if (!after || isStillOpen(found->write, after)) {
                return fail(ErrorKind::OutcomeUnknown,
                            "The broker accepted the abort, but reading back did not confirm it.",
                            after ? QString() : after.error().oneLine());
            }
            return *found;
        });
    });
}

} // namespace topicscope
