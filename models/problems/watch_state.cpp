#include "models/problems/watch_state.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace topicscope {
namespace {

constexpr size_t mostKeptProblems = 1000;

QJsonObject storedProblem(const Problem& problem)
{
    const auto number = [](std::optional<qint64> value) { return value ? QJsonValue(*value) : QJsonValue(); };
    return {{"kind", problem.kindId()},         {"severity", problem.severityId()},
            {"subject", problem.subject},       {"group", problem.group},
            {"topic", problem.topic},           {"partition", number(problem.partition)},
            {"broker", number(problem.broker)}, {"offset", number(problem.offset)},
            {"statement", problem.statement},   {"evidence", problem.evidence},
            {"addendum", problem.addendum},     {"since", problem.sinceMs},
            {"older", problem.olderThanWatch}};
}

std::optional<Problem> restoredProblem(const QJsonObject& stored)
{
    const qsizetype kind = problemKindIds.indexOf(stored["kind"].toString());
    const qsizetype severity = severityIds.indexOf(stored["severity"].toString());
    if (kind < 0 || severity < 0) {
        return std::nullopt;
    }
    const auto id = [&](const char* field) {
        return stored[field].isDouble() ? std::optional(stored[field].toInt()) : std::nullopt;
    };
    return Problem{.kind = static_cast<ProblemKind>(kind),
                   .severity = static_cast<Severity>(severity),
                   .subject = stored["subject"].toString(),
                   .group = stored["group"].toString(),
                   .topic = stored["topic"].toString(),
                   .partition = id("partition"),
                   .broker = id("broker"),
                   .offset = stored["offset"].isDouble() ? std::optional(stored["offset"].toInteger()) : std::nullopt,
                   .statement = stored["statement"].toString(),
                   .evidence = stored["evidence"].toString(),
                   .addendum = stored["addendum"].toString(),
                   .sinceMs = stored["since"].toInteger(),
                   .olderThanWatch = stored["older"].toBool()};
}

} // namespace

QByteArray WatchState::toJson() const
{
    QJsonArray stored;
    for (const Problem& problem : std::span(problems).first(std::min(problems.size(), mostKeptProblems))) {
        stored.append(storedProblem(problem));
    }
    QJsonObject rhythms;
    for (const auto& [group, rhythmMs] : rhythmsMs.asKeyValueRange()) {
        rhythms.insert(group, rhythmMs);
    }
    return QJsonDocument({{"ms", ms}, {"problems", stored}, {"rhythms", rhythms}}).toJson(QJsonDocument::Compact);
}

WatchState WatchState::fromJson(const QByteArray& json)
{
    const QJsonObject stored = QJsonDocument::fromJson(json).object();
    WatchState state{stored["ms"].toInteger()};
    for (const auto& each : stored["problems"].toArray()) {
        if (const auto problem = restoredProblem(each.toObject())) {
            state.problems.push_back(*problem);
        }
    }
    const QJsonObject rhythms = stored["rhythms"].toObject();
    for (const QString& group : rhythms.keys()) {
        state.rhythmsMs[group] = std::clamp<qint64>(rhythms[group].toInteger(), 0, 86'400'000);
    }
    return state;
}

} // namespace topicscope
