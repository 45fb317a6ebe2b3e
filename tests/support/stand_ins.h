#pragma once

#include "models/base/files.h"
#include "tests/support/programs.h"

#include <QDir>
#include <QFile>
#include <QProcessEnvironment>
#include <QRegularExpression>

namespace topicscope::test {

/// While this lives, aws, gcloud and az can only be the scripts that a test has put there, and no AWS setting of the
/// machine's applies.
class StandIns {
public:
    StandIns()
    {
        QDir().mkpath(m_folder);
        for (const QString& name :
             QProcessEnvironment::systemEnvironment().keys().filter(QRegularExpression("^AWS_"))) {
            qunsetenv(qPrintable(name));
        }
        qputenv("AWS_CONFIG_FILE", (m_folder + "/config").toUtf8());
        qputenv("AWS_SHARED_CREDENTIALS_FILE", (m_folder + "/credentials").toUtf8());
        for (const char* name : {"aws", "gcloud", "az"}) {
            put(name, "exit 1");
        }
        qputenv("PATH", m_folder.toUtf8() + ':' + m_pathBefore);
    }
    StandIns(const StandIns&) = delete;
    StandIns& operator=(const StandIns&) = delete;
    ~StandIns() { qputenv("PATH", m_pathBefore); }

    void put(const QString& name, const QByteArray& script) const
    {
        write(name, "#!/bin/sh\necho \"$*\" >>\"$0.calls\"\n" + script + '\n');
        write(name + ".calls", {});
        QFile::setPermissions(m_folder + '/' + name, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    }

    /// For AWS's files "config" and "credentials".
    void write(const QString& name, const QByteArray& content) const
    {
        must(writeFile(m_folder + '/' + name, content));
    }

    /// The arguments of each call since the script was put there.
    [[nodiscard]] QStringList calls(const QString& name) const
    {
        return QString(contentOf(m_folder + '/' + name + ".calls")).split('\n', Qt::SkipEmptyParts);
    }

private:
    const QString m_folder = scratchPath("stand-ins");
    const QByteArray m_pathBefore = qgetenv("PATH");
};

} // namespace topicscope::test
