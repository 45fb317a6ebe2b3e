#include "app/cli/command.h"
#include "models/cluster/changes.h"
#include "models/problems/open_transactions.h"

namespace topicscope::cli {
namespace {

struct Arguments {
    ConnectionArguments connection;
    bool list = false;
    bool describe = false;
    bool findHanging = false;
    bool abort = false;
    std::optional<QString> id;
    std::optional<QString> topic;
    std::optional<int> partition;
    std::optional<int> broker;
    std::optional<int> leastMinutes;
    std::optional<std::int64_t> startOffset;
    bool json = false;
};

/// A partial answer is printed, and fails the command.
int exitCodeOf(const std::optional<Error>& gap)
{
    return gap ? reportFailure(*gap) : Success;
}

QJsonObject transactionJson(const Transaction& each)
{
    return {{"transactional_id", each.id},
            {"producer_id", qint64{each.producerId}},
            {"producer_epoch", knownOrNull(each.producerEpoch)},
            {"coordinator", each.coordinator},
            {"state", each.state},
            {"timeout_ms", knownOrNull(each.timeoutMs)},
            {"start_time", each.startedMs < 0 ? QJsonValue() : utcText(each.startedMs)},
            {"age_ms", knownOrNull(each.ageMs())},
            {"partitions", toJson(each.partitions, [](const TopicPartition& place) {
                 return QJsonObject{{"topic", place.topic}, {"partition", place.partition}};
             })}};
}

int listOrDescribe(Cluster& cluster, const Arguments& given)
{
    auto list = readTransactions(cluster, {}, given.id);
    if (!list) {
        return reportFailure(list.error());
    }
    if (given.id && list->transactions.empty()) {
        return reportFailure(list->gap.value_or(
            Error{ErrorKind::NotFound, QString("The transactional id '%1' does not exist.").arg(*given.id)}));
    }
    Table table{{"TRANSACTIONAL-ID", "COORDINATOR", "PRODUCER-ID", "STATE", "OPEN-FOR", "TIMEOUT"}};
    table.front() += given.describe ? QStringList{"EPOCH", "PARTITIONS"} : QStringList();
    for (const Transaction& each : list->transactions) {
        if (given.json) {
            printJson(transactionJson(each));
            continue;
        }
        const auto durationOf = [](std::int64_t ms) { return ms < 0 ? QString() : format::duration(ms / 1000.0); };
        QStringList places;
        std::ranges::transform(each.partitions, std::back_inserter(places), logName);
        table.append(QStringList{each.id, QString::number(each.coordinator), QString::number(each.producerId),
                                 each.state, durationOf(each.ageMs()), durationOf(each.timeoutMs),
                                 knownOrUnknown(each.producerEpoch), places.join(',')}
                         .first(table.front().size()));
    }
    printTable(table);
    if (list->transactions.empty() && !list->gap && !given.json) {
        printMessage("The cluster has no transactional ids.");
    }
    // Ids that this account may not see are none of its business.
    if (list->gap && list->gap->kind == ErrorKind::NotAuthorized) {
        printMessage("Warning: " + list->gap->oneLine());
        return Success;
    }
    return exitCodeOf(list->gap);
}

QJsonObject hangingJson(const OpenTransaction& each)
{
    const OpenWrite& write = each.write;
    return {{"topic", write.place.topic},
            {"partition", write.place.partition},
            {"producer_id", qint64{write.producerId}},
            {"producer_epoch", write.producerEpoch},
            {"coordinator_epoch", write.coordinatorEpoch},
            {"start_offset", qint64{write.startOffset}},
            {"last_timestamp", knownOrNull(write.lastTimestampMs)},
            {"transactional_id", each.transaction ? each.transaction->id : QJsonValue()}};
}

int findHanging(const Connection& connection, const Arguments& given)
{
    Metadata part = connection.metadata;
    if (given.topic && !part.find(*given.topic)) {
        return reportFailure(noSuchTopic(*given.topic).value());
    }
    if (given.partition && !part.find({*given.topic, *given.partition})) {
        return reportFailure(
            {ErrorKind::NotFound,
             QString("'%1' has no partition %2.").arg(*given.topic, QString::number(*given.partition))});
    }
    if (given.broker && !part.isLive(*given.broker)) {
        return reportFailure({ErrorKind::NotFound, QString("The cluster has no live broker %1.").arg(*given.broker)});
    }
    for (Topic& topic : part.topics) {
        std::erase_if(topic.partitions, [&](const Partition& partition) {
            return topic.name != given.topic.value_or(topic.name) ||
                   partition.id != given.partition.value_or(partition.id) ||
                   (given.broker && !contains(partition.replicas, *given.broker));
        });
    }
    std::erase_if(part.topics, [](const Topic& topic) { return topic.partitions.empty(); });
    const OpenTransactions open = findOpenTransactions(*connection.cluster, part, {});
    Table table{
        {"TOPIC", "PARTITION", "PRODUCER-ID", "PRODUCER-EPOCH", "COORDINATOR-EPOCH", "START-OFFSET", "LAST-WRITE"}};
    for (const OpenTransaction& each : open.found) {
        const OpenWrite& write = each.write;
        const bool tooYoung =
            given.leastMinutes && Clock::epochMs() - write.lastTimestampMs < *given.leastMinutes * 60'000LL;
        if (each.verdict != OpenTransaction::Verdict::Hanging || tooYoung) {
            continue;
        }
        if (given.json) {
            printJson(hangingJson(each));
        }
        table.append({write.place.topic, QString::number(write.place.partition), QString::number(write.producerId),
                      QString::number(write.producerEpoch), QString::number(write.coordinatorEpoch),
                      QString::number(write.startOffset),
                      write.lastTimestampMs < 0 ? "" : utcText(write.lastTimestampMs)});
    }
    if (!given.json) {
        printTable(table);
        if (table.size() == 1 && !open.gap) {
            printMessage("No hanging transactions were found.");
        }
    }
    return exitCodeOf(open.gap);
}

int abortOne(const GatedCluster& cluster, const Arguments& given, const std::stop_token& stop)
{
    const TopicPartition place{*given.topic, *given.partition};
    const auto aborted = abortHangingTransaction(cluster, place, *given.startOffset, stop);
    if (!aborted) {
        return reportFailure(aborted.error());
    }
    if (given.json) {
        printJson(hangingJson(*aborted));
    } else {
        printLine(QString("Aborted the %1 in %2.").arg(aborted->name(), logName(place)));
    }
    return Success;
}

int run(const Arguments& given)
{
    if (given.abort && !(given.topic && given.partition && given.startOffset)) {
        return reportWrongUsage(
            "--abort needs --topic, --partition and --start-offset, as --find-hanging prints them.");
    }
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    if (given.abort) {
        return runInterruptibly(
            [&](const std::stop_token& stop) { return abortOne(connection->cluster, given, stop); });
    }
    return given.findHanging ? findHanging(*connection, given) : listOrDescribe(*connection->cluster, given);
}

Result<std::int64_t> parseOffset(const QString& text)
{
    bool isNumber = false;
    const qint64 offset = text.toLongLong(&isNumber);
    return isNumber && offset >= 0 ? Result<std::int64_t>(offset)
                                   : invalid(QString("'%1' is not an offset: a whole number from 0.").arg(text));
}

} // namespace

Run transactions(Options& options)
{
    constexpr int most = std::numeric_limits<int>::max();
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options);
    Options actions = options.oneOf("Actions");
    auto* list = actions.flag("--list", given->list, "List the transactional ids, with their state, age and timeout.");
    auto* describe = actions.flag("--describe", given->describe, "Also show each transaction's epoch and partitions.");
    auto* find = actions.flag("--find-hanging", given->findHanging,
                              "List hanging transactions: open in a partition, but tracked by no coordinator.");
    auto* abort =
        actions.flag("--abort", given->abort,
                     "Abort a hanging transaction in one partition. A transaction that is not hanging is refused.");
    const Options::OptionList all{list, describe, find, abort};
    Options::onlyWith(options.text("--transactional-id", "id", given->id, "The id to describe. Default: all."),
                      {describe}, all);
    auto* topic = options.text("--topic", "name", given->topic, "The topic to search, or to abort in.");
    auto* partition = options.number("--partition", "n", given->partition, 0, most, "The partition of that topic.");
    Options::needs(partition, topic);
    Options::onlyWith(topic, {find, abort}, all);
    Options::onlyWith(
        options.number("--broker-id", "id", given->broker, 0, most, "Search only this broker's partitions."), {find},
        all);
    Options::onlyWith(options.number("--max-transaction-timeout", "minutes", given->leastMinutes, 0, most,
                                     "Leave out transactions that wrote within this time. Default: leave out none."),
                      {find}, all);
    Options::onlyWith(options.parsed("--start-offset", "offset", given->startOffset, parseOffset,
                                     "The start offset of the transaction to abort."),
                      {abort}, all);
    options.flag("--json", given->json, "Print JSON Lines.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
