#pragma once

#include "models/cluster/changes.h"
#include "models/profiles/profile.h"
#include "models/workspace/connection.h"
#include "tests/support/programs.h"

namespace topicscope::test {

/// "leader=1 replicas=1,2 isr=1,2" by partition number, so that sources can be compared.
using Placements = QMap<QString, QString>;
QString placement(int leader, const QString& replicas, const QString& isr);

/// A real Kafka cluster, and the independent tools that tests take their expected values from.
class Brokers {
public:
    /// The three brokers that CTest starts. Ends the test program if they are missing.
    Brokers();
    /// A cluster for this test alone, with the launcher's start options.
    explicit Brokers(const QStringList& options);
    Brokers(const Brokers&) = delete;
    Brokers& operator=(const Brokers&) = delete;
    ~Brokers();

    [[nodiscard]] const QString& address() const { return m_address; }
    [[nodiscard]] Connection connect() const;
    /// The path of one of a secured cluster's client files.
    [[nodiscard]] QString clientConfig(const QString& client) const;
    [[nodiscard]] QList<qint64> processes() const;
    [[nodiscard]] QString dataFolder(int broker) const
    {
        return m_folder + QString("/kafka/broker-%1/data").arg(broker);
    }
    Outcome launcher(const QStringList& arguments) const;
    Outcome tool(const QString& name, const QStringList& arguments, const QByteArray& input = {}) const;
    Outcome kcat(const QStringList& arguments, const QByteArray& input = {}) const;
    Outcome cli(const QStringList& arguments) const;

    /// Created by Kafka's own tool, under a name that no other test uses.
    QString newTopic(const QString& stem, const QStringList& options) const;
    /// With Kafka's own tool.
    void grow(const QString& topic, int partitions) const;
    void send(const QString& topic, int partition, int records) const;
    [[nodiscard]] Placements placementsByKcat(const QString& topic) const;
    [[nodiscard]] Placements placementsByKafkaTool(const QString& topic) const;
    /// Sorted, because the tool prints them as the brokers happen to answer.
    [[nodiscard]] QStringList groupsByKafkaTool() const;
    [[nodiscard]] std::vector<std::int64_t> endOffsetsByKafkaTool(const QString& topic) const;

private:
    QString m_folder;
    QString m_address;
};

/// Each broker learns of a change in its own time, and the next client may ask any. Waits until the topic answers, and
/// until every broker that is up lists it with at least that many partitions.
void awaitOnEveryBroker(Cluster& cluster, const QString& topic, int partitions = 1);

/// The profile that one of a secured sandbox's client files describes.
Profile profileOf(const QString& clientConfig, const QString& name = "test");

QString uniqueName(const QString& stem);

} // namespace topicscope::test
