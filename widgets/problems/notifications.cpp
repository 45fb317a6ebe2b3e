#include "widgets/problems/notifications.h"

#include "models/base/format.h"
#include "models/base/task.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace topicscope {

std::optional<Notification> notificationOf(const QString& connection, const std::vector<ProblemChange>& changes)
{
    constexpr qsizetype mostNamed = 3;
    QStringList statements;
    bool critical = false;
    for (const ProblemChange& change : changes) {
        if (change.opened && !change.problem.muted) {
            statements.append(change.problem.statement);
            critical |= change.problem.severity == Severity::Critical;
        }
    }
    if (statements.isEmpty()) {
        return std::nullopt;
    }
    return Notification{connection + ": " + format::counted(statements.size(), "new problem"),
                        statements.mid(0, mostNamed).join('\n') + (statements.size() > mostNamed ? "\n…" : ""),
                        critical};
}

void notifyDesktop(const Notification& notification)
{
    runInBackground([notification] {
        const QString service = "org.freedesktop.Notifications";
        QDBusMessage call =
            QDBusMessage::createMethodCall(service, "/org/freedesktop/Notifications", service, "Notify");
        const QVariantMap hints{{"desktop-entry", "org.topicscope.Topicscope"},
                                {"urgency", QVariant::fromValue<uchar>(notification.critical ? 2 : 1)}};
        // A service may read the body as markup, but never the title.
        call << "Topicscope" << 0U << "org.topicscope.Topicscope" << notification.title
             << notification.body.toHtmlEscaped() << QStringList() << hints << -1;
        QDBusConnection::sessionBus().send(call);
    });
}

} // namespace topicscope
