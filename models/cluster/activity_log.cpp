#include "models/cluster/activity_log.h"

#include "models/base/files.h"
#include "models/base/format.h"

#include <QDir>
#include <QFile>
#include <QHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <ranges>

namespace topicscope {

namespace {

constexpr int logVersion = 2;
constexpr qint64 shownBytes = 8 << 20;

QJsonValue jsonOf(const std::optional<QString>& text)
{
    return text ? QJsonValue(*text) : QJsonValue();
}

std::optional<QString> optionalText(const QJsonValue& value)
{
    return value.isString() ? std::optional(value.toString()) : std::nullopt;
}

QJsonObject entryOf(const Activity& activity)
{
    QJsonObject entry{{"version", logVersion},
                      {"id", activity.id},
                      {"stage", activity.finished ? "outcome" : "intent"},
                      {"time", activity.time.toUTC().toString(Qt::ISODateWithMs)},
                      {"connection", activity.connection},
                      {"servers", activity.servers},
                      {"login", activity.login},
                      {"action", activity.action},
                      {"outcome", outcomeNames[static_cast<int>(activity.outcome)]},
                      {"detail", activity.detail}};
    if (const auto& counts = activity.counts) {
        entry["counts"] = QJsonObject{{"requested", counts->requested},
                                      {"done", counts->done},
                                      {"failed", counts->failed},
                                      {"unknown", counts->unknown}};
    }
    QJsonArray values;
    for (const auto& [item, before, after] : activity.values) {
        if (values.size() == limits::loggedValues) {
            entry["values_left_out"] = static_cast<qint64>(activity.values.size()) - limits::loggedValues;
            break;
        }
        values.append(QJsonObject{{"item", item}, {"before", jsonOf(before)}, {"after", jsonOf(after)}});
    }
    if (!values.isEmpty()) {
        entry["values"] = values;
    }
    QJsonArray edits;
    for (const Edit& edit : activity.edits | std::views::take(limits::loggedValues)) {
        edits.append(QJsonObject{{"scope", scopeNames[static_cast<int>(edit.scope)]},
                                 {"name", edit.name},
                                 {"key", edit.key},
                                 {"before", jsonOf(edit.before)},
                                 {"after", jsonOf(edit.after)}});
    }
    if (!edits.isEmpty()) {
        entry["edits"] = edits;
    }
    if (!activity.clusterId.isEmpty()) {
        entry["cluster_id"] = activity.clusterId;
    }
    return entry;
}

/// Version 1 has one line for a change, without an id, a stage, counts or values.
Activity activityOf(const QByteArray& line)
{
    const QJsonObject entry = QJsonDocument::fromJson(line).object();
    const int version = entry["version"].toInt();
    const qsizetype outcome = outcomeNames.indexOf(entry["outcome"].toString());
    if (version < 1 || version > logVersion || outcome < 0) {
        return {.action = "A line that is damaged, or from a newer Topicscope"};
    }
    Activity activity{.time = QDateTime::fromString(entry["time"].toString(), Qt::ISODateWithMs),
                      .connection = entry["connection"].toString(),
                      .servers = entry["servers"].toString(),
                      .login = entry["login"].toString(),
                      .action = entry["action"].toString(),
                      .id = entry["id"].toString(),
                      .finished = entry["stage"] != "intent",
                      .outcome = static_cast<ChangeOutcome>(outcome),
                      .detail = entry["detail"].toString(),
                      .valuesLeftOut = entry["values_left_out"].toInteger()};
    if (const QJsonValue counts = entry["counts"]; counts.isObject()) {
        activity.counts = {counts["requested"].toInteger(), counts["done"].toInteger(), counts["failed"].toInteger(),
                           counts["unknown"].toInteger()};
    }
    for (const QJsonValue value : entry["values"].toArray()) {
        activity.values.push_back(
            {value["item"].toString(), optionalText(value["before"]), optionalText(value["after"])});
    }
    activity.clusterId = entry["cluster_id"].toString();
    for (const QJsonValue edit : entry["edits"].toArray()) {
        if (const qsizetype scope = scopeNames.indexOf(edit["scope"].toString()); scope >= 0) {
            activity.edits.push_back({static_cast<Scope>(scope), edit["name"].toString(), edit["key"].toString(),
                                      optionalText(edit["before"]), optionalText(edit["after"])});
        }
    }
    return activity;
}

/// True if a full disk or a power cut left the last line unfinished.
bool endsMidLine(QFile& file)
{
    return file.size() > 0 && file.seek(file.size() - 1) && file.read(1) != "\n";
}

} // namespace

ChangeOutcome ChangeCounts::outcome() const
{
    if (done == requested) {
        return ChangeOutcome::Done;
    }
    if (done > 0) {
        return ChangeOutcome::Partial;
    }
    return unknown > 0 ? ChangeOutcome::Unknown : ChangeOutcome::Failed;
}

QString ChangeCounts::text(const QString& noun, const QString& doneWord, const QString& untriedWord) const
{
    const QString all = format::counted(requested, noun) + ' ' + doneWord;
    QStringList parts{done == requested ? all : format::count(done) + " of " + all};
    for (const auto& [count, label] :
         {std::pair<qint64, QString>{failed, "failed"}, {unknown, "unknown"}, {untried(), untriedWord}}) {
        if (count > 0) {
            parts.append(format::count(count) + ' ' + label);
        }
    }
    return parts.join(", ");
}

QString ActivityLog::defaultPath()
{
    return stateFolder() + "/activity.jsonl";
}

Result<> ActivityLog::add(const Activity& activity) const
{
    QByteArray line = QJsonDocument(entryOf(activity)).toJson(QJsonDocument::Compact) + '\n';
    QDir().mkpath(QFileInfo(m_path).absolutePath());
    QFile file(m_path);
    const bool opened = file.open(QIODevice::ReadOnly | QIODevice::Append | QIODevice::Unbuffered,
                                  QFile::ReadOwner | QFile::WriteOwner);
    if (opened && endsMidLine(file)) {
        line.prepend('\n');
    }
    // One unbuffered write to the end, so that lines from two programs never mix.
    if (!opened || file.write(line) != line.size()) {
        return fail(ErrorKind::Storage, QString("The activity log %1 cannot be written.").arg(m_path),
                    file.errorString());
    }
    return {};
}

Result<std::vector<Activity>> ActivityLog::newest() const
{
    std::vector<Activity> entries;
    QFile file(m_path);
    if (!file.open(QIODevice::ReadOnly)) {
        return file.exists() ? fail(ErrorKind::Storage, QString("%1 cannot be read.").arg(m_path), file.errorString())
                             : Result<std::vector<Activity>>(entries);
    }
    if (file.size() > shownBytes) {
        file.seek(file.size() - shownBytes);
        file.readLine();
    }
    QHash<QString, int> openIntents;
    while (!file.atEnd()) {
        const QByteArray line = file.readLine().trimmed();
        if (line.isEmpty()) {
            continue;
        }
        Activity activity = activityOf(line);
        if (activity.finished && openIntents.contains(activity.id)) {
            activity.position = openIntents.take(activity.id);
            Activity& intent = entries[activity.position];
            activity.time = intent.time;
            intent = std::move(activity);
            continue;
        }
        activity.position = static_cast<int>(entries.size());
        if (!activity.finished) {
            openIntents.insert(activity.id, activity.position);
        }
        entries.push_back(std::move(activity));
    }
    std::ranges::reverse(entries);
    return entries;
}

} // namespace topicscope
