#pragma once

#include "models/lab/workload.h"
#include "tests/support/programs.h"

#include <QDir>

namespace topicscope::test {

/// One line of answers from a real library; tests/oracles/README.md has the format.
struct OracleLine {
    QString id;
    QStringList parameters;
    QStringList answers;
};

inline QStringList oracleFileLines(const QString& name)
{
    return QString(contentOf(SOURCE_DIR "/tests/oracles/vectors/" + name).chopped(1)).split('\n');
}

inline KeyList oracleKeys()
{
    KeyList keys;
    for (const QString& line : oracleFileLines("keys.txt")) {
        keys.append(line == "null" ? std::nullopt : std::optional(QByteArray::fromHex(line.toLatin1())));
    }
    return keys;
}

inline QList<OracleLine> oracleLines(const QString& kind)
{
    QList<OracleLine> lines;
    for (const QString& file : QDir(SOURCE_DIR "/tests/oracles/vectors").entryList({"*.tsv"})) {
        for (const QString& line : oracleFileLines(file)) {
            if (const QStringList fields = line.split('\t'); fields[0] == kind) {
                lines.append({fields[1], fields[2].split(' '), fields[3].split(' ')});
            }
        }
    }
    if (lines.isEmpty()) {
        qFatal("The oracles gave no %s line", qPrintable(kind));
    }
    return lines;
}

inline Key asKey(const std::optional<QByteArray>& bytes)
{
    return bytes ? Key(std::string_view(bytes->constData(), bytes->size())) : std::nullopt;
}

} // namespace topicscope::test
