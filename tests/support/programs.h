#pragma once

#include "models/base/error.h"
#include "tests/support/await.h"

#include <QJsonObject>
#include <QStringList>
#include <QTest>

#define VERIFY_OK(expression)                                                                                          \
    do {                                                                                                               \
        const auto& checked = (expression);                                                                            \
        QVERIFY2(checked.has_value(), checked ? "" : qPrintable(checked.error().text()));                              \
    } while (false)

#define VERIFY_HAS(text, part)                                                                                         \
    do {                                                                                                               \
        const QByteArray problem = topicscope::test::lacking(text, part);                                              \
        QVERIFY2(problem.isEmpty(), problem.constData());                                                              \
    } while (false)

namespace topicscope::test {

/// Empty if the text has the part.
inline QByteArray lacking(const QString& text, const QString& part)
{
    return text.contains(part) ? QByteArray() : QString("'%1' is not in: %2").arg(part, text).toUtf8();
}

constexpr const char* cliProgram = BINARY_DIR "/bin/topicscope-cli";

struct Outcome {
    int exitCode = -1;
    QString out;
    QString err;

    [[nodiscard]] QStringList lines() const { return out.split('\n', Qt::SkipEmptyParts); }
    [[nodiscard]] QList<QJsonObject> jsonLines() const;
};

/// Keeps the event loop running meanwhile, so that a window under test stays alive.
Outcome run(const QString& program, const QStringList& arguments, const QByteArray& input = {});
/// For set-up and for expected values: a failure ends the test program.
Outcome mustRun(const QString& program, const QStringList& arguments, const QByteArray& input = {});
Outcome cli(const QStringList& arguments, const QByteArray& input = {});

template <class Value>
Value must(Result<Value> result)
{
    if (!result) {
        qFatal("%s", qPrintable(result.error().text()));
    }
    if constexpr (!std::is_void_v<Value>) {
        return std::move(*result);
    }
}

/// Writes the content to a new file in a folder that lasts as long as the test program.
QString scratchFile(const QString& name, const QByteArray& content = {});
QString scratchPath(const QString& name);
QByteArray contentOf(const QString& path);

} // namespace topicscope::test
