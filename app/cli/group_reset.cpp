#include "app/cli/group_reset.h"

#include "app/cli/command.h"
#include "models/base/bytes.h"
#include "models/groups/group_changes.h"
#include "models/messages/scan_request.h"

namespace topicscope::cli {
namespace {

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

void ResetArguments::declare(Options& options, Options::Option action)
{
    const Options::OptionList scopes{
        options.list("--topic", "name", topics,
                     "Reset this topic, or with :0,1 those of its partitions. May be repeated."),
        options.flag("--all-topics", allTopics, "Reset every topic that the group has commits on.")};
    const Options::OptionList targets{
        options.flag("--to-earliest", toEarliest, "To the oldest record."),
        options.flag("--to-latest", toLatest, "To the end."),
        options.text("--to-offset", "n", toOffset, "To this offset, or Pulsar message id."),
        options.text("--to-datetime", "time", toTime,
                     "To the first record from this time on. ISO 8601; UTC unless it names a zone."),
        options.text("--shift-by", "n", shift, "Forwards by so many offsets, or backwards if negative.")};
    const Options::OptionList modes{options.flag("--dry-run", dryRun, "Only show the plan, which is the default."),
                                    options.flag("--execute", execute, "Carry it out, and read the commits back.")};
    for (const Options::OptionList& alternatives : {scopes, targets, modes}) {
        Options::exclusive(alternatives);
        for (Options::Option option : alternatives) {
            Options::needs(option, action);
        }
    }
}

Result<ResetRequest> ResetArguments::request() const
{
    using To = ResetRequest::To;
    if (topics.isEmpty() && !allTopics) {
        return invalid("--reset-offsets needs --topic or --all-topics.");
    }
    ResetRequest request{.to = toEarliest ? To::Earliest : To::Latest};
    for (const QString& scope : topics) {
        if (const auto added = addScope(request, scope); !added) {
            return Failure(added.error());
        }
    }
    if (toEarliest || toLatest) {
        return request;
    }
    for (const auto& [to, text] : {std::pair{To::Offset, toOffset}, {To::Time, toTime}, {To::Shift, shift}}) {
        if (text) {
            request.to = to;
            // Kafka's own tool reads a time without a zone as UTC.
            return request.aimAt(*text, Qt::UTC).map([&] { return request; });
        }
    }
    return invalid("--reset-offsets needs --to-earliest, --to-latest, --to-offset, --to-datetime or --shift-by.");
}

int resetOffsets(const GatedCluster& cluster, ResetRequest request, bool execute, bool json,
                 const std::stop_token& stop)
{
    const auto named = std::exchange(request.partitions, {});
    for (const auto& [topic, partitions] : named.asKeyValueRange()) {
        request.partitions.insert(cluster->fullName(topic), partitions);
    }

    const auto plan = planReset(*cluster, request, stop).and_then([&](const ResetPlan& planned) {
        return execute ? applyReset(cluster, request.group, planned, stop) : planned;
    });
    if (!plan) {
        return reportFailure(plan.error());
    }
    int exitCode = Success;
    Table table{{"GROUP", "TOPIC", "PARTITION", "CURRENT-OFFSET", "NEW-OFFSET", "READ-BACK", "NOTE"}};
    if (cluster->groups()->kind() == GroupKind::Subscription) {
        table = {{"SUBSCRIPTION", "TOPIC", "PARTITION", "NEXT-ENTRY", "NEW-NEXT-ENTRY", "READ-BACK", "NOTE"}};
    }
    for (const ResetStep& step : *plan) {
        const QJsonValue current = orNull(step.current);
        const QJsonValue target = orNull(valueOf(step.target));
        const QJsonValue readBack = orNull(step.readBack ? valueOf(*step.readBack) : std::nullopt);
        exitCode = step.failed() ? Failed : exitCode;
        if (json) {
            printJson({{"group", request.group},
                       {"topic", step.place.topic},
                       {"partition", step.place.partition},
                       {"current", current},
                       {"target", target},
                       {"read_back", readBack},
                       {"note", step.remark()}});
        } else {
            const auto text = [&](const QJsonValue& offset) {
                return offset.isNull() ? QString() : cluster->positionText(step.place, offset.toInteger());
            };
            table.append({request.group, step.place.topic, QString::number(step.place.partition), text(current),
                          text(target), text(readBack), step.remark()});
        }
    }
    printTable(table);
    if (std::ranges::none_of(*plan, [](const ResetStep& step) { return step.current.has_value(); })) {
        printMessage(QString("'%1' %2 no commit there. Check its name: a group that does not exist is created.")
                         .arg(request.group, execute ? "had" : "has"));
    }
    if (execute && request.to == ResetRequest::To::Shift && exitCode == Failed) {
        printMessage("To try again, name only the partitions that have not moved, or the others are shifted twice.");
    }
    printMessage(execute ? resetOutcome(*plan) : "Nothing was changed. Add --execute to carry this out.");
    return exitCode;
}

} // namespace topicscope::cli
