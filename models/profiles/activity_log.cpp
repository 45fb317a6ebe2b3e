#include "models/profiles/activity_log.h"

#include "models/profiles/files.h"

#include <QDir>
#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>

namespace topicscope {
namespace {

constexpr int version = 1;
constexpr qint64 shownBytes = 2 << 20;

} // namespace

QString ActivityLog::defaultPath()
{
    return stateFolder() + "/activity.jsonl";
}

Result<> ActivityLog::add(const Activity& activity) const
{
    const QJsonObject entry{{"version", version},
                            {"time", activity.time.toUTC().toString(Qt::ISODateWithMs)},
                            {"connection", activity.connection},
                            {"servers", activity.servers},
                            {"login", activity.login},
                            {"action", activity.action},
                            {"outcome", outcomeNames[static_cast<int>(activity.outcome)]},
                            {"detail", activity.detail}};
    const QByteArray line = QJsonDocument(entry).toJson(QJsonDocument::Compact) + '\n';
    QDir().mkpath(QFileInfo(m_path).absolutePath());
    QFile file(m_path);
    // One unbuffered write to the end, so that lines from two programs never mix.
    if (!file.open(QIODevice::Append | QIODevice::Unbuffered, QFile::ReadOwner | QFile::WriteOwner) ||
        file.write(line) != line.size()) {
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
    while (!file.atEnd()) {
        const QByteArray line = file.readLine().trimmed();
        const QJsonObject entry = QJsonDocument::fromJson(line).object();
        const qsizetype outcome = outcomeNames.indexOf(entry["outcome"].toString());
        const auto position = static_cast<int>(entries.size());
        if (entry["version"] == version && outcome >= 0) {
            entries.push_back({QDateTime::fromString(entry["time"].toString(), Qt::ISODateWithMs),
                               entry["connection"].toString(), entry["servers"].toString(), entry["action"].toString(),
                               static_cast<Activity::Outcome>(outcome), entry["detail"].toString(),
                               entry["login"].toString(), position});
        } else if (!line.isEmpty()) {
            entries.push_back({.action = "A line that is damaged, or from a newer Topicscope",
                               .outcome = Activity::Outcome::Unknown,
                               .position = position});
        }
    }
    std::ranges::reverse(entries);
    return entries;
}

} // namespace topicscope
