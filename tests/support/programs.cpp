#include "tests/support/programs.h"

#include "models/base/files.h"

#include <QJsonDocument>
#include <QProcess>
#include <QTemporaryDir>

namespace topicscope::test {

QList<QJsonObject> Outcome::jsonLines() const
{
    QList<QJsonObject> objects;
    for (const QString& line : lines()) {
        objects.append(QJsonDocument::fromJson(line.toUtf8()).object());
    }
    return objects;
}

Outcome run(const QString& program, const QStringList& arguments, const QByteArray& input)
{
    QProcess process;
    process.start(program, arguments);
    if (!process.waitForStarted()) {
        qFatal("%s could not be started", qPrintable(program));
    }
    process.write(input);
    process.closeWriteChannel();
    if (!QTest::qWaitFor([&] { return process.state() == QProcess::NotRunning; }, 200'000)) {
        qFatal("%s %s did not end", qPrintable(program), qPrintable(arguments.join(' ')));
    }
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

Outcome mustRun(const QString& program, const QStringList& arguments, const QByteArray& input)
{
    Outcome outcome = run(program, arguments, input);
    if (outcome.exitCode != 0) {
        qFatal("%s %s failed: %s", qPrintable(program), qPrintable(arguments.join(' ')),
               qPrintable(outcome.out + outcome.err));
    }
    return outcome;
}

Outcome cli(const QStringList& arguments, const QByteArray& input)
{
    return run(cliProgram, arguments, input);
}

QString scratchPath(const QString& name)
{
    static const QTemporaryDir folder;
    static int made = 0;
    return folder.filePath(QString::number(++made) + '-' + name);
}

QString scratchFile(const QString& name, const QByteArray& content)
{
    const QString path = scratchPath(name);
    must(writeFile(path, content));
    return path;
}

QByteArray contentOf(const QString& path)
{
    return must(readFile(path, 1 << 30));
}

} // namespace topicscope::test
