#include "app/cli/balance_actions.h"
#include "models/balance/plan_effect.h"
#include "models/balance/plan_file.h"
#include "models/balance/snapshot_file.h"

#include <QFileInfo>

namespace topicscope::cli {
namespace {

Result<Snapshot> snapshotFor(const BalanceArguments& given, const Connection* connection, const std::stop_token& stop)
{
    if (!connection) {
        return loadSnapshot(given.snapshotFile);
    }
    mentionInterruptedJob(connection->metadata.clusterId);
    QStringList topics;
    for (const Topic& topic : connection->metadata.topics) {
        if (!given.snapshotToSave.isEmpty() || topic.name == given.goal.topic) {
            topics.append(topic.name);
        }
    }
    return readSnapshot(*connection->cluster, inflowMeasuringTime, stop).map([&](Snapshot snapshot) {
        readMinIsr(*connection->cluster, snapshot, topics, stop);
        return snapshot;
    });
}

QJsonObject shareJson(const BrokerShare& share)
{
    return {{"size_bytes", knownOrNull(share.unknownSizes > 0 ? unknownSize : share.bytes)},
            {"replicas", share.replicas},
            {"leaders", share.leaders},
            {"leader_bytes_rate", knownOrNull(share.unknownRates > 0 ? -1 : std::llround(share.leaderRate))}};
}

void printPreview(const BalanceArguments& given, const Snapshot& snapshot, const Plan& plan)
{
    const std::vector<BrokerEffect> effects = effectOf(snapshot, plan.moves);
    const CopyCost cost(plan.moves);
    const std::int64_t throttle = given.throttle.value_or(cost.proposedThrottle());
    if (given.json) {
        const auto brokerJson = [](const BrokerEffect& effect) {
            return QJsonObject{
                {"broker", effect.broker.id}, {"before", shareJson(effect.before)}, {"after", shareJson(effect.after)}};
        };
        const double seconds = std::ceil(cost.seconds(throttle));
        printJson({{"plan", given.planFile},
                   {"rollback", rollbackPath(given.planFile)},
                   {"moves", qint64{std::ssize(plan.moves)}},
                   {"bytes", qint64{cost.bytes()}},
                   {"throttle", qint64{throttle}},
                   {"seconds", std::isfinite(seconds) ? QJsonValue(seconds) : QJsonValue()},
                   {"complete", plan.complete},
                   {"notes", toJson(plan.notes)},
                   {"brokers", toJson(effects, brokerJson)}});
    } else {
        Table table{{"BROKER", "RACK", "SIZE", "REPLICAS", "LEADERS", "LEADER-TRAFFIC"}};
        for (const auto& [broker, before, after] : effects) {
            table.append({QString::number(broker.id) + (broker.live ? "" : " (down)"), broker.rack,
                          before.bytesText() + " → " + after.bytesText(),
                          QString("%1 → %2").arg(before.replicas).arg(after.replicas),
                          QString("%1 → %2").arg(before.leaders).arg(after.leaders),
                          before.leaderRateText() + " → " + after.leaderRateText()});
        }
        printTable(table);
        printLine(cost.text(throttle));
        printLine(
            QString("The plan is in %1, and its rollback in %2.").arg(given.planFile, rollbackPath(given.planFile)));
    }
    for (const QString& note : plan.notes + QStringList(cost.throttleWarning(throttle))) {
        if (!note.isEmpty()) {
            printMessage("Note: " + note);
        }
    }
}

bool isSameFile(const QString& left, const QString& right)
{
    return !left.isEmpty() && QFileInfo(left).absoluteFilePath() == QFileInfo(right).absoluteFilePath();
}

} // namespace

int planBalance(const BalanceArguments& given, const Connection* connection, const std::stop_token& stop)
{
    if (isSameFile(given.snapshotFile, given.planFile) || isSameFile(given.snapshotToSave, given.planFile)) {
        return reportWrongUsage("The plan would replace the snapshot. Give --plan another file.");
    }
    const auto snapshot = snapshotFor(given, connection, stop);
    const auto saved =
        snapshot && !given.snapshotToSave.isEmpty() ? saveSnapshot(given.snapshotToSave, *snapshot) : Result<>();
    if (const auto error = firstError(snapshot, saved)) {
        return reportFailure(*error);
    }
    if (given.planFile.isEmpty()) {
        printMessage(QString("Saved %1 and %2 in %3.")
                         .arg(format::counted(std::ssize(snapshot->brokers), "broker"),
                              format::counted(std::ssize(snapshot->partitions), "partition"), given.snapshotToSave));
        return Success;
    }
    const auto plan = planMoves(*snapshot, given.goal);
    if (const auto written = plan.and_then([&](const Plan& made) { return savePlanAndRollback(given.planFile, made); });
        !written) {
        return reportFailure(written.error());
    }
    printPreview(given, *snapshot, *plan);
    return plan->complete ? Success : reportFailure({.summary = "The plan meets the goal only in part."});
}

} // namespace topicscope::cli
