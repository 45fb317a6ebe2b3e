#include "tests/support/brokers.h"

#include "models/kafka/wire/channel.h"
#include "models/kafka/wire/log_messages.h"
#include "models/profiles/client_config.h"

#include <QCoreApplication>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRandomGenerator>
#include <QRegularExpression>

namespace topicscope::test {

QString placement(int leader, const QString& replicas, const QString& isr)
{
    return QString("leader=%1 replicas=%2 isr=%3").arg(leader).arg(replicas, isr);
}

Profile profileOf(const QString& clientConfig, const QString& name)
{
    Profile profile{.name = name};
    must(readClientConfig(clientConfig)).applyTo(profile);
    return profile;
}

void awaitOnEveryBroker(Cluster& cluster, const QString& topic, int partitions)
{
    using namespace kafka::wire;
    const std::vector<Broker> brokers = must(cluster.metadata(Cluster::Detail::None, {})).brokers;
    // A lone broker agrees with itself, and may demand a login.
    for (const Broker& broker : brokers.size() > 1 ? brokers : std::vector<Broker>()) {
        Channel channel({broker.host, broker.port}, std::make_shared<Connector>(Access(), false));
        const auto knows = [&] {
            const auto reply = channel.call(MetadataRequest{.topics = {{{.name = topic.toStdString()}}}}, {});
            return reply ? std::ssize(reply->topics.at(0).partitions) >= partitions
                         : reply.error().kind == ErrorKind::Unreachable;
        };
        if (!comesTrue(usualWait, knows)) {
            qFatal("Broker %d never listed %s with %d partitions", broker.id, qPrintable(topic), partitions);
        }
    }
    if (!comesTrue(usualWait, [&] { return must(awaitTopic(cluster, topic, {})).partitionCount() >= partitions; })) {
        qFatal("%s never had %d partitions", qPrintable(topic), partitions);
    }
}

QString uniqueName(const QString& stem)
{
    return stem + '-' + QString::number(QRandomGenerator::global()->generate(), 36);
}

Brokers::Brokers() : m_folder(TEST_SANDBOX), m_address(mustRun(LAUNCHER, {"--dir", m_folder, "address"}).out.trimmed())
{
}

Brokers::Brokers(const QStringList& options) : m_folder(scratchPath("sandbox"))
{
    const QStringList start{"--dir", m_folder, "start", "--owner", QString::number(QCoreApplication::applicationPid())};
    m_address = mustRun(LAUNCHER, start + options).out.trimmed();
}

Brokers::~Brokers()
{
    if (m_folder != TEST_SANDBOX) {
        launcher({"stop"});
    }
}

Connection Brokers::connect() const
{
    return must(connectTo({"test", m_address}, {}));
}

QString Brokers::clientConfig(const QString& client) const
{
    return mustRun(LAUNCHER, {"--dir", m_folder, "client", client}).out.trimmed();
}

QList<qint64> Brokers::processes() const
{
    QList<qint64> ids;
    for (const QFileInfo& broker : QDir(m_folder + "/kafka").entryInfoList({"broker-*"})) {
        ids.append(QString(contentOf(broker.filePath() + "/pid")).trimmed().toLongLong());
    }
    return ids;
}

Outcome Brokers::launcher(const QStringList& arguments) const
{
    return mustRun(LAUNCHER, QStringList{"--dir", m_folder} + arguments);
}

Outcome Brokers::tool(const QString& name, const QStringList& arguments, const QByteArray& input) const
{
    return mustRun(LAUNCHER, QStringList{"tool", name, "--bootstrap-server", m_address} + arguments, input);
}

Outcome Brokers::kcat(const QStringList& arguments, const QByteArray& input) const
{
    return mustRun("kcat", QStringList{"-b", m_address, "-X", "allow.auto.create.topics=false"} + arguments, input);
}

Outcome Brokers::cli(const QStringList& arguments) const
{
    return test::cli(arguments + QStringList{"--bootstrap-server", m_address});
}

QString Brokers::newTopic(const QString& stem, const QStringList& options) const
{
    QString name = uniqueName(stem);
    tool("topics", QStringList{"--create", "--topic", name} + options);
    awaitOnEveryBroker(*connect().cluster, name);
    return name;
}

void Brokers::grow(const QString& topic, int partitions) const
{
    tool("topics", {"--alter", "--topic", topic, "--partitions", QString::number(partitions)});
    awaitOnEveryBroker(*connect().cluster, topic, partitions);
}

void Brokers::send(const QString& topic, int partition, int records) const
{
    kcat({"-P", "-t", topic, "-p", QString::number(partition)}, QByteArray("record\n").repeated(records));
}

Placements Brokers::placementsByKcat(const QString& topic) const
{
    const auto ids = [](const QJsonValue& brokers) {
        QStringList list;
        for (const QJsonValue broker : brokers.toArray()) {
            list.append(QString::number(broker["id"].toInt()));
        }
        return list.join(',');
    };
    const QJsonDocument listing = QJsonDocument::fromJson(kcat({"-L", "-J", "-t", topic}).out.toUtf8());
    Placements placements;
    for (const QJsonValue partition : listing["topics"][0]["partitions"].toArray()) {
        placements.insert(QString::number(partition["partition"].toInt()),
                          placement(partition["leader"].toInt(), ids(partition["replicas"]), ids(partition["isrs"])));
    }
    return placements;
}

Placements Brokers::placementsByKafkaTool(const QString& topic) const
{
    const QRegularExpression line(R"(Partition: (\d+)\tLeader: (\w+)\tReplicas: ([\d,]*)\tIsr: ([\d,]*))");
    Placements placements;
    for (const auto& match : line.globalMatch(tool("topics", {"--describe", "--topic", topic}).out)) {
        const int leader = match.captured(2) == "none" ? -1 : match.captured(2).toInt();
        placements.insert(match.captured(1), placement(leader, match.captured(3), match.captured(4)));
    }
    return placements;
}

QStringList Brokers::groupsByKafkaTool() const
{
    QStringList groups = tool("consumer-groups", {"--list"}).lines();
    groups.sort();
    return groups;
}

std::vector<std::int64_t> Brokers::endOffsetsByKafkaTool(const QString& topic) const
{
    const QStringList lines = tool("get-offsets", {"--topic", topic}).lines();
    std::vector<std::int64_t> offsets(lines.size());
    for (const QString& line : lines) {
        offsets.at(line.section(':', 1, 1).toInt()) = line.section(':', 2).toLongLong();
    }
    return offsets;
}

} // namespace topicscope::test
