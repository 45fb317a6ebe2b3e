#include "tests/support/pulsar.h"

#include "models/routing/readers.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QTest>

namespace topicscope::test {

Pulsar::Pulsar(const QStringList& options)
{
    m_url = launcher(QStringList{"start", "--owner", QString::number(QCoreApplication::applicationPid())} + options)
                .out.trimmed();
    const QString source = SOURCE_DIR "/tests/oracles/pulsar/RealClient.java";
    QStringList arguments{"--pulsar", "tool", "java", source, m_url};
    if (options.contains("--secure")) {
        arguments.append(token("token"));
    }
    m_client.start(LAUNCHER, arguments);
}

Pulsar::~Pulsar()
{
    m_client.kill();
    m_client.waitForFinished();
    launcher({"stop"});
}

Outcome Pulsar::launcher(const QStringList& arguments) const
{
    return mustRun(LAUNCHER, QStringList{"--dir", m_folder, "--pulsar"} + arguments);
}

QString Pulsar::clientConfig(const QString& client) const
{
    return launcher({"client", client}).out.trimmed();
}

QString Pulsar::token(const QString& client) const
{
    return QString(contentOf(clientConfig(client))).section("token:", 1).trimmed();
}

Outcome Pulsar::cli(const QStringList& arguments, const QByteArray& input) const
{
    return test::cli(QStringList{"--pulsar-url", m_url} + arguments, input);
}

QJsonValue Pulsar::ask(const QString& action, QJsonObject request)
{
    request["do"] = action;
    m_client.write(QJsonDocument(request).toJson(QJsonDocument::Compact) + '\n');
    std::ignore =
        QTest::qWaitFor([this] { return m_client.canReadLine() || m_client.state() == QProcess::NotRunning; }, 120'000);
    const QByteArray line = m_client.readLine();
    const QJsonObject reply = QJsonDocument::fromJson(line).object();
    if (!reply.contains("result")) {
        qFatal("The Java client failed to %s: %s", qPrintable(action),
               (line + m_client.readAllStandardError()).constData());
    }
    return reply["result"];
}

QString Pulsar::newTopic(const QString& stem, int partitions, const QString& inNamespace)
{
    QString name = "persistent://" + inNamespace + '/' + uniqueName(stem);
    ask("create", {{"topic", name}, {"partitions", partitions}});
    return name;
}

Profile Pulsar::newLimitedNamespace(const QString& name)
{
    ask("namespace", {{"name", name}});
    ask("grant", {{"name", name}});
    Profile limited = profileOf(clientConfig("limited"), "limited");
    limited.settings["pulsar.namespaces"] = name;
    return limited;
}

QStringList Pulsar::send(const QString& topic, const QJsonArray& messages, QJsonObject options)
{
    options["topic"] = topic;
    options["messages"] = messages;
    return ask("send", options).toVariant().toStringList();
}

QJsonArray Pulsar::receive(const QString& subscription, qsizetype count)
{
    return ask("receive", {{"name", subscription}, {"count", count}}).toArray();
}

QStringList Pulsar::mispredicted(const QString& type, const QString& rule, int consumers)
{
    constexpr int partitions = 7;
    constexpr int keys = 1500;
    const QString topic = newTopic("readers", partitions);
    ask("subscribe", {{"topic", topic}, {"name", type}, {"type", type}, {"consumers", consumers}});
    // The broker waits a second before it hands a partition to another Failover consumer.
    QTest::qWait(type == "Failover" ? 2000 : 0);
    send(topic, numberedMessages(keys));
    const Dispatcher predict = must(findReaderRule(rule))->start({.readers = consumers, .partitions = partitions});
    QStringList wrong;
    for (const QJsonValue message : receive(type, keys)) {
        const QString key = message["key"].toString();
        if (const int reader = predict(message["partition"].toInt(), key.toStdString());
            reader != message["consumer"].toInt()) {
            wrong.append(QString("%1 went to %2, not %3").arg(key).arg(message["consumer"].toInt()).arg(reader));
        }
    }
    ask("close", {{"name", type}});
    return wrong;
}

QJsonArray numberedMessages(int count)
{
    QJsonArray messages;
    for (int i = 0; i < count; ++i) {
        messages.append(QJsonObject{{"key", QString("key-%1").arg(i)}, {"value", QString("value-%1").arg(i)}});
    }
    return messages;
}

} // namespace topicscope::test
