#pragma once

#include <QObject>
#include <QStringList>

namespace topicscope {

/// The topics that the user has starred on one connection. They are kept in the window's settings.
class Favourites : public QObject {
    Q_OBJECT

public:
    explicit Favourites(const QString& connection);

    [[nodiscard]] const QStringList& topics() const { return m_topics; }
    void toggle(const QString& topic);

signals:
    void changed();

private:
    QString m_settingsKey;
    QStringList m_topics;
};

} // namespace topicscope
