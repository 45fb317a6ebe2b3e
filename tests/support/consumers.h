#pragma once

#include "tests/support/brokers.h"

#include <QProcess>

namespace topicscope::test {

/// A real consumer in a group, for as long as this lives.
class RunningConsumer {
public:
    /// kcat, in a classic group. With `offsetReset` latest it commits nothing until a record arrives.
    static std::unique_ptr<RunningConsumer> kcat(const Brokers& brokers, const QString& group, const QString& topic,
                                                 const QString& offsetReset = "earliest")
    {
        return std::make_unique<RunningConsumer>(
            "kcat", QStringList{"-b", brokers.address(), "-X", "auto.offset.reset=" + offsetReset, "-X",
                                "auto.commit.interval.ms=200", "-q", "-G", group, topic});
    }

    /// Kafka's console consumer, in a group of the new protocol.
    static std::unique_ptr<RunningConsumer> java(const Brokers& brokers, const QString& group, const QString& topic)
    {
        return std::make_unique<RunningConsumer>(
            LAUNCHER, QStringList{"tool", "console-consumer", "--bootstrap-server", brokers.address(), "--topic", topic,
                                  "--group", group, "--from-beginning", "--command-property", "group.protocol=consumer",
                                  "--command-property", "auto.commit.interval.ms=200"});
    }

    RunningConsumer(const QString& program, const QStringList& arguments)
    {
        m_process.setStandardOutputFile(QProcess::nullDevice());
        m_process.start(program, arguments);
    }

    ~RunningConsumer()
    {
        m_process.terminate();
        m_process.waitForFinished();
    }

private:
    QProcess m_process;
};

/// "committed end lag" by partition, as Kafka's own tool prints them.
inline QMap<int, QString> lagsByKafkaTool(const Brokers& brokers, const QString& group)
{
    QMap<int, QString> lags;
    for (const QString& line : brokers.tool("consumer-groups", {"--describe", "--group", group}).lines()) {
        if (const QStringList cells = line.simplified().split(' '); cells[0] == group) {
            lags.insert(cells[2].toInt(), cells.mid(3, 3).join(' '));
        }
    }
    return lags;
}

/// Leaves an idle group that has read so many records, by kcat.
inline void readAndLeave(const Brokers& brokers, const QString& group, const QString& topic, int records)
{
    brokers.kcat({"-X", "auto.offset.reset=earliest", "-c", QString::number(records), "-q", "-G", group, topic});
}

} // namespace topicscope::test
