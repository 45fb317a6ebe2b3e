#pragma once

#include "models/cluster/error.h"

#include <QDateTime>

#include <vector>

namespace topicscope {

struct Activity {
    enum class Outcome { Done, Failed, Unknown, Blocked };

    QDateTime time;
    QString connection;
    QString servers;
    QString action;
    Outcome outcome = Outcome::Done;
    QString detail;
    /// How the connection logged in.
    QString login;
    /// Among those that were read.
    int position = 0;

    [[nodiscard]] QString key() const
    {
        return QString::number(time.toMSecsSinceEpoch()) + ':' + QString::number(position);
    }
};

/// In the order of the values.
inline const QStringList outcomeNames{"done", "failed", "outcome unknown", "blocked"};

/// Every change that this user's Topicscope made to any cluster, a JSON line each. Any thread or process may add to it.
class ActivityLog {
public:
    explicit ActivityLog(QString path = defaultPath()) : m_path(std::move(path)) {}
    static QString defaultPath();

    [[nodiscard]] const QString& path() const { return m_path; }
    [[nodiscard]] Result<> add(const Activity& activity) const;
    /// From the last few megabytes, newest first. A line that cannot be read is an entry that says so.
    [[nodiscard]] Result<std::vector<Activity>> newest() const;

private:
    QString m_path;
};

} // namespace topicscope
