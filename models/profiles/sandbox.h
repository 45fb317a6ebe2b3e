#pragma once

#include "models/base/error.h"

#include <QObject>
#include <QProcess>

namespace topicscope {

/// Starts the local cluster through its launcher, on behalf of this process. The cluster stops when the process ends,
/// unless the cluster was already running or another window uses it.
class Sandbox : public QObject {
    Q_OBJECT

public:
    explicit Sandbox(QString launcher = installedLauncher(), QObject* parent = nullptr);
    ~Sandbox() override;
    static QString installedLauncher();

    void start();
    [[nodiscard]] bool starting() const { return m_process != nullptr; }
    /// Cancels a start, or gives up this process's use of the cluster. Does not wait.
    void release();

signals:
    void progressed(const QString& step);
    void started(const QString& address);
    void failed(const topicscope::Error& error);

private:
    void readProgress();
    void finish(bool succeeded);
    [[nodiscard]] QStringList withOwner(QStringList arguments) const;

    QString m_launcher;
    QProcess* m_process = nullptr;
    QString m_lastLine;
    bool m_owning = false;
};

} // namespace topicscope
