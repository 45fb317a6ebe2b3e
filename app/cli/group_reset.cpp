#include "app/cli/group_reset.h"

#include "app/cli/command.h"
#include "models/base/bytes.h"
#include "models/groups/group_changes.h"
#include "models/messages/scan_request.h"

#include <QRegularExpression>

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

/// ISO 8601 without years and months, as Kafka's tool takes it.
Result<std::int64_t> durationMsOf(const QString& text)
{
    static const QRegularExpression form(
        R"(\AP(?=.)(?:(\d{1,6})D)?(?:T(?=.)(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9}(?:\.\d+)?)S)?)?\z)",
        QRegularExpression::CaseInsensitiveOption);
    const auto parts = form.match(text);
    if (!parts.hasMatch()) {
        return invalid(QString("'%1' is not a duration of the form PnDTnHnMnS, such as PT30M.").arg(text));
    }
    const auto part = [&](int index) { return parts.captured(index).toDouble(); };
    return std::llround(1000 * (((part(1) * 24 + part(2)) * 60 + part(3)) * 60 + part(4)));
}

Result<ResetRequest> requestFromFile(const QString& path, const OffsetFile& rows, const QString& group)
{
    ResetRequest request{.group = group, .to = ResetRequest::To::Listed, .listed = rows.value(group, rows.value({}))};
    for (const auto& [place, offset] : request.listed) {
        request.partitions[place.topic].append(place.partition);
    }
    if (request.listed.empty()) {
        return fail(ErrorKind::NotFound, QString("%1 has no row for the group '%2'.").arg(path, group));
    }
    return request;
}

std::optional<std::int64_t> valueOf(const Result<std::int64_t>& offset)
{
    return offset ? std::optional(*offset) : std::nullopt;
}

} // namespace

void ResetArguments::declare(Options& options, Options::Option reset, Options::Option deleteOffsets,
                             const Options::OptionList& actions)
{
    const Options::OptionList scopes{
        options.list("--topic", "name", topics,
                     "The topic to reset. Write TOPIC:0,1 for only some partitions. May be repeated."),
        options.flag("--all-topics", allTopics, "Reset every topic that the group has commits on.")};
    const Options::OptionList targets{
        options.flag("--to-earliest", toEarliest, "To the oldest record."),
        options.flag("--to-latest", toLatest, "To the end."),
        options.text("--to-offset", "n", toOffset, "To this offset, or Pulsar message id."),
        options.text("--to-datetime", "time", toTime,
                     "To the first record from this time on. ISO 8601; UTC unless it names a zone."),
        options.text("--shift-by", "n", shift, "Forwards by this many offsets, or backwards if negative."),
        options.text("--by-duration", "duration", duration, "Back to this long before now, such as PT30M."),
        options.flag("--to-current", toCurrent, "To the current committed offset, or to the end if there is none."),
        options.text("--from-file", "file", file, "To the offsets in a file that --export wrote.")};
    const Options::OptionList modes{
        options.flag("--dry-run", dryRun, "Only show the plan, which is the default."),
        options.flag("--execute", execute, "Reset the offsets, and read them back to check.")};
    for (const Options::OptionList& alternatives : {scopes, targets, modes}) {
        Options::exclusive(alternatives);
        for (Options::Option option : alternatives) {
            if (option == scopes.front() || option == modes.back()) {
                Options::onlyWith(option, {reset, deleteOffsets}, actions);
            } else {
                Options::needs(option, reset);
            }
        }
    }
    Options::needs(deleteOffsets, scopes.front());
    Options::exclusive({scopes.front(), targets.back()});
    Options::needs(options.flag("--export", exportCsv, "Print the plan as CSV, for --from-file."), reset);
}

Result<QMap<QString, QList<int>>> ResetArguments::scope() const
{
    ResetRequest request;
    for (const QString& named : topics) {
        if (const auto added = addScope(request, named); !added) {
            return Failure(added.error());
        }
    }
    return request.partitions;
}

Result<OffsetFile> ResetArguments::readFile() const
{
    return file ? readOffsetFile(*file) : OffsetFile();
}

Result<ResetRequest> ResetArguments::request(const QString& group, const OffsetFile& rows) const
{
    using To = ResetRequest::To;
    if (file) {
        return requestFromFile(*file, rows, group);
    }
    const auto partitions =
        topics.isEmpty() && !allTopics ? invalid("--reset-offsets needs --topic or --all-topics.") : scope();
    if (!partitions) {
        return Failure(partitions.error());
    }
    ResetRequest request{.group = group, .partitions = *partitions, .to = toEarliest ? To::Earliest : To::Latest};
    if (toEarliest || toLatest || toCurrent) {
        request.to = toCurrent ? To::Current : request.to;
        return request;
    }
    if (duration) {
        request.to = To::Time;
        return durationMsOf(*duration).map([&](std::int64_t ms) {
            request.value = std::max<std::int64_t>(Clock::epochMs() - ms, 0);
            return request;
        });
    }
    for (const auto& [to, text] : {std::pair{To::Offset, toOffset}, {To::Time, toTime}, {To::Shift, shift}}) {
        if (text) {
            request.to = to;
            // Kafka's own tool reads a time without a zone as UTC.
            return request.aimAt(*text, Qt::UTC).map([&] { return request; });
        }
    }
    return invalid("--reset-offsets needs --to-earliest, --to-latest, --to-offset, --to-datetime, --by-duration, "
                   "--shift-by, --to-current or --from-file.");
}

int resetOffsets(const GatedCluster& cluster, ResetRequest request, bool execute, const ResetOutput& output,
                 const std::stop_token& stop)
{
    const auto named = std::exchange(request.partitions, {});
    for (const auto& [topic, partitions] : named.asKeyValueRange()) {
        request.partitions.insert(cluster->fullName(topic), partitions);
    }
    if ((output.csv || !request.listed.empty()) && cluster->messageIds()) {
        return reportWrongUsage(
            "This cluster has message ids and no offsets, so it takes neither --export nor --from-file.");
    }

    const auto plan = planReset(*cluster, request, stop).and_then([&](const ResetPlan& planned) {
        return execute ? applyReset(cluster, request.group, planned, stop) : planned;
    });
    if (!plan && output.allGroups && named.isEmpty() && plan.error().kind == ErrorKind::NotFound) {
        printMessage(QString("'%1' has no commits, so it is left out.").arg(request.group));
        return Success;
    }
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
        if (output.csv && step.target) {
            printLine(offsetFileRow(output.severalGroups ? request.group : QString(), step.place, *step.target));
        } else if (output.csv) {
            printMessage(QString("Partition %1 of %2 is left out: %3")
                             .arg(step.place.partition)
                             .arg(step.place.topic, step.remark()));
        } else if (output.json) {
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
        printMessage(QString("'%1' %2 no committed offsets on these partitions. Check the name: resetting a group that "
                             "does not exist creates it.")
                         .arg(request.group, execute ? "had" : "has"));
    }
    if (execute && request.to == ResetRequest::To::Shift && exitCode == Failed) {
        printMessage("To try again, name only the partitions that have not moved, or the others are shifted twice.");
    }
    printMessage((output.severalGroups ? request.group + ": " : QString()) +
                 (execute ? resetOutcome(*plan) : "Nothing was changed. Add --execute to carry this out."));
    return exitCode;
}

int deleteOffsets(const GatedCluster& cluster, const QString& group, const QMap<QString, QList<int>>& partitions,
                  bool json, const std::stop_token& stop)
{
    const auto outcomes = deleteCommits(cluster, group, partitions, stop);
    if (!outcomes) {
        return reportFailure(outcomes.error());
    }
    int exitCode = Success;
    Table table{{"TOPIC", "PARTITION", "STATUS"}};
    for (const auto& [place, outcome] : *outcomes) {
        exitCode = outcome ? exitCode : Failed;
        const QString note = outcome ? "" : outcome.error().oneLine();
        if (json) {
            printJson({{"group", group},
                       {"topic", place.topic},
                       {"partition", place.partition},
                       {"changed", outcome.has_value()},
                       {"note", note}});
        } else {
            table.append({place.topic, QString::number(place.partition), outcome ? "Successful" : "Error: " + note});
        }
    }
    printTable(table);
    return exitCode;
}

} // namespace topicscope::cli
