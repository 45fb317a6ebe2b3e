#pragma once

#include "tests/support/brokers.h"

#include <set>

namespace topicscope::test {

/// A line for each of the keys from `first` on, as both producers read them.
inline QByteArray keyLines(int count, int first = 0, const QByteArray& stem = "user-")
{
    QByteArray lines;
    for (int i = first; i < first + count; ++i) {
        lines += stem + QByteArray::number(i) + ":v\n";
    }
    return lines;
}

inline void writeByKcat(const Brokers& brokers, const QString& topic, const QByteArray& lines,
                        const QStringList& options = {})
{
    brokers.kcat(QStringList{"-P", "-t", topic, "-K", ":"} + options, lines);
}

inline void writeByJava(const Brokers& brokers, const QString& topic, const QByteArray& lines)
{
    brokers.tool("console-producer",
                 {"--topic", topic, "--reader-property", "parse.key=true", "--reader-property", "key.separator=:"},
                 lines);
}

/// The keys that kcat finds in more than one partition.
inline QStringList splitKeysByKcat(const Brokers& brokers, const QString& topic)
{
    QMap<QString, std::set<QString>> homes;
    for (const QString& line : brokers.kcat({"-C", "-e", "-q", "-t", topic, "-f", "%k %p\n"}).lines()) {
        homes[line.section(' ', 0, 0)].insert(line.section(' ', 1));
    }
    homes.removeIf([](const auto& entry) { return entry.value().size() < 2; });
    return homes.keys();
}

} // namespace topicscope::test
