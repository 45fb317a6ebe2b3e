#include "models/balance/plan_file.h"

#include "models/balance/json_fields.h"
#include "models/balance/snapshot.h"
#include "models/base/files.h"
#include "models/cluster/changes.h"

#include <QJsonDocument>

#include <set>

namespace topicscope {
namespace {

/// Of our extra keys. The key "version" is Kafka's.
constexpr int planVersion = 1;
constexpr qint64 mostPlanBytes = 256 << 20;

QByteArray compactJson(const QJsonObject& object)
{
    return QJsonDocument(object).toJson(QJsonDocument::Compact);
}

} // namespace

Result<Plan> loadPlan(const QString& path)
{
    const auto content = readJsonFile(path, mostPlanBytes);
    if (!content) {
        return Failure(content.error());
    }
    JsonFields file(*content, path);
    if (file["format"].isString()) {
        file.refuse(QString("it is a %1 file, and not a plan.").arg(file["format"].toString().left(40)));
    }
    if (file["version"].toInt(1) != 1 || file["topicscope_version"].toInt() > planVersion) {
        file.refuse("the plan has a newer version than this release reads.");
    }
    if (!file["cluster_id"].isString() && !file["cluster_id"].isUndefined()) {
        file.text("cluster_id");
    }
    Plan plan{.clusterId = file["cluster_id"].toString(), .drained = file.brokers("drained_brokers", false)};
    std::set<TopicPartition> seen;
    const QJsonArray entries = file.list("partitions", limits::plannedPartitions);
    if (file.error()) {
        return Failure(*file.error());
    }
    for (const QJsonValue entry : entries) {
        JsonFields move(entry, path + ", partition entry " + QString::number(plan.moves.size() + 1));
        plan.moves.push_back({{move.text("topic"), move.id("partition")},
                              move.brokers("earlier_replicas", false),
                              move.brokers("replicas", true),
                              move.bytes("size_bytes"),
                              move.amount("bytes_rate")});
        if (!seen.insert(plan.moves.back().place).second) {
            move.refuse(logName(plan.moves.back().place) + " is in the plan twice.");
        }
        const QJsonArray dirs = move["log_dirs"].toArray();
        if (std::any_of(dirs.begin(), dirs.end(), [](const QJsonValue& dir) { return dir != "any"; })) {
            move.refuse(
                R"(Topicscope does not move replicas between log directories, so "log_dirs" may hold only "any".)");
        }
        if (move.error()) {
            return Failure(*move.error());
        }
    }
    return plan;
}

Result<> savePlan(const QString& path, const Plan& plan)
{
    QJsonObject head{{"version", 1}, {"topicscope_version", planVersion}};
    if (!plan.clusterId.isEmpty()) {
        head["cluster_id"] = plan.clusterId;
    }
    if (!plan.drained.empty()) {
        head["drained_brokers"] = idsToJson(plan.drained);
    }
    // One move a line, so that a person can read the plan and strike moves out.
    QByteArrayList lines;
    for (const Move& move : plan.moves) {
        QJsonObject entry{{"topic", move.place.topic},
                          {"partition", move.place.partition},
                          {"replicas", idsToJson(move.after)},
                          {"earlier_replicas", idsToJson(move.before)}};
        if (move.size >= 0) {
            entry["size_bytes"] = qint64{move.size};
        }
        if (move.bytesRate >= 0) {
            entry["bytes_rate"] = std::round(move.bytesRate);
        }
        lines.append('\n' + compactJson(entry));
    }
    return writeFile(path, compactJson(head).chopped(1) + R"(,"partitions":[)" + lines.join(',') + "\n]}\n");
}

Result<> savePlanAndRollback(const QString& path, const Plan& plan)
{
    return savePlan(path, plan).and_then([&] { return savePlan(rollbackPath(path), plan.rollback()); });
}

QString rollbackPath(const QString& path)
{
    return (path.endsWith(".json", Qt::CaseInsensitive) ? path.chopped(5) : path) + ".rollback.json";
}

} // namespace topicscope
