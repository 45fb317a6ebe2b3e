#include "app/cli/group_reset.h"

#include "app/cli/command.h"
#include "models/messages/formats/bytes.h"
#include "models/messages/scan_request.h"

namespace topicscope::cli {
namespace {

/// In the order of ResetRequest::To.
const QStringList targets{"to-earliest", "to-latest", "to-offset", "to-datetime", "shift-by"};

Result<> addScope(ResetRequest& request, const QString& scope)
{
    // A full name has a colon of its own, before its last slash.
    const qsizetype colon = scope.indexOf(':', scope.lastIndexOf('/') + 1);
    const QString topic = scope.left(colon);
    return parsePartitions(colon < 0 ? QString() : scope.sliced(colon + 1))
        .and_then([&](const QList<int>& partitions) -> Result<> {
            if (request.partitions.contains(topic)) {
                return invalid(QString("The topic '%1' is named twice.").arg(topic));
            }
            if (colon >= 0 && partitions.isEmpty()) {
                return invalid(QString("'%1' names no partition after its colon.").arg(scope));
            }
            request.partitions.insert(topic, partitions);
            return {};
        });
}

std::optional<std::int64_t> valueOf(const Result<std::int64_t>& offset)
{
    return offset ? std::optional(*offset) : std::nullopt;
}

} // namespace

QList<QCommandLineOption> resetOptions()
{
    return {
        {"topic", "Reset this topic, or with :0,1 those of its partitions. May be repeated.", "name"},
        {"all-topics", "Reset every topic that the group has commits on."},
        {"to-earliest", "To the oldest record."},
        {"to-latest", "To the end."},
        {"to-offset", "To this offset, or Pulsar message id.", "n"},
        {"to-datetime", "To the first record from this time on. ISO 8601; UTC unless it names a zone.", "time"},
        {"shift-by", "Forwards by so many offsets, or backwards if negative.", "n"},
        {"dry-run", "Only show the plan, which is the default."},
        {"execute", "Carry it out, and read the commits back."},
    };
}

Result<ResetRequest> resetRequest(const QCommandLineParser& parser)
{
    const auto chosen = oneOf(parser, targets);
    if (!chosen) {
        return Failure(chosen.error());
    }
    if (parser.values("group").size() != 1 || parser.isSet("topic") == parser.isSet("all-topics")) {
        return invalid("--reset-offsets needs one --group, and either --topic or --all-topics.");
    }
    if (parser.isSet("dry-run") && parser.isSet("execute")) {
        return invalid("Give --dry-run or --execute, not both.");
    }
    ResetRequest request{.group = parser.value("group"), .to = static_cast<ResetRequest::To>(targets.indexOf(*chosen))};
    for (const QString& scope : parser.values("topic")) {
        if (const auto added = addScope(request, scope); !added) {
            return Failure(added.error());
        }
    }
    const QString text = request.to > ResetRequest::To::Latest ? parser.value(*chosen) : QString();
    // Kafka's own tool reads a time without a zone as UTC.
    return request.aimAt(text, Qt::UTC).map([&] { return request; });
}

int resetOffsets(const QCommandLineParser& parser, Cluster& cluster, ResetRequest request)
{
    const auto named = std::exchange(request.partitions, {});
    for (const auto& [topic, partitions] : named.asKeyValueRange()) {
        request.partitions.insert(cluster.fullName(topic), partitions);
    }
    const bool execute = parser.isSet("execute");
    const auto plan = planReset(cluster, request, {}).and_then([&](const ResetPlan& planned) {
        return execute ? applyReset(cluster, request.group, planned, {}) : planned;
    });
    if (!plan) {
        return reportFailure(plan.error());
    }
    int exitCode = Success;
    Table table{{"GROUP", "TOPIC", "PARTITION", "CURRENT-OFFSET", "NEW-OFFSET", "READ-BACK", "NOTE"}};
    if (cluster.capabilities().subscriptions) {
        table = {{"SUBSCRIPTION", "TOPIC", "PARTITION", "NEXT-ENTRY", "NEW-NEXT-ENTRY", "READ-BACK", "NOTE"}};
    }
    for (const ResetStep& step : *plan) {
        const QJsonValue current = orNull(step.current);
        const QJsonValue target = orNull(valueOf(step.target));
        const QJsonValue readBack = orNull(step.readBack ? valueOf(*step.readBack) : std::nullopt);
        exitCode = step.failed() ? Failed : exitCode;
        if (parser.isSet("json")) {
            printJson({{"group", request.group},
                       {"topic", step.place.topic},
                       {"partition", step.place.partition},
                       {"current", current},
                       {"target", target},
                       {"read_back", readBack},
                       {"note", step.remark()}});
        } else {
            const auto text = [&](const QJsonValue& offset) {
                return offset.isNull() ? QString() : cluster.groups().positionText(step.place, offset.toInteger());
            };
            table.append({request.group, step.place.topic, QString::number(step.place.partition), text(current),
                          text(target), text(readBack), step.remark()});
        }
    }
    printTable(table);
    if (!execute && std::ranges::none_of(*plan, [](const ResetStep& step) { return step.current.has_value(); })) {
        printMessage(QString("'%1' has no commit there. Check its name: a group that does not exist is created.")
                         .arg(request.group));
    }
    printMessage(execute ? resetOutcome(*plan) : "Nothing was changed. Add --execute to carry this out.");
    return exitCode;
}

} // namespace topicscope::cli
