#pragma once

#include "models/cluster/changes.h"
#include "models/workspace/connection.h"
#include "tests/support/brokers.h"

#include <QJsonArray>
#include <QProcess>

namespace topicscope::test {

/// A real Pulsar broker for this test alone, and Pulsar's own Java client, which the expected values come from.
class Pulsar {
public:
    /// Takes the launcher's start options.
    explicit Pulsar(const QStringList& options = {});
    Pulsar(const Pulsar&) = delete;
    Pulsar& operator=(const Pulsar&) = delete;
    ~Pulsar();

    [[nodiscard]] const QString& url() const { return m_url; }
    [[nodiscard]] Profile profile() const
    {
        return {.name = "test", .bootstrapServers = m_url, .kind = ClusterKind::Pulsar};
    }
    [[nodiscard]] Connection connect() const { return must(connectTo(profile(), {})); }
    [[nodiscard]] QString clientConfig(const QString& client) const;
    [[nodiscard]] QString token(const QString& client) const;
    Outcome cli(const QStringList& arguments, const QByteArray& input = {}) const;
    Outcome launcher(const QStringList& arguments) const;

    /// One of the requests of RealClient.java. A failure ends the test program.
    QJsonValue ask(const QString& action, QJsonObject request);
    /// Gives its full name. With no partitions it is not partitioned.
    QString newTopic(const QString& stem, int partitions, const QString& inNamespace = defaultNamespace);
    /// Creates the namespace and lets the role "limited" consume there. Gives that role's profile for it.
    Profile newLimitedNamespace(const QString& name);
    /// Gives the messages' ids.
    QStringList send(const QString& topic, const QJsonArray& messages, QJsonObject options = {});
    QJsonArray receive(const QString& subscription, qsizetype count);
    /// Sends keys to real consumers of that type, and gives those that did not go where the rule says.
    QStringList mispredicted(const QString& type, const QString& rule, int consumers);

private:
    QString m_folder = scratchPath("sandbox");
    QString m_url;
    QProcess m_client;
};

/// With the keys key-0, key-1 and so on, and the values value-0 and so on.
QJsonArray numberedMessages(int count);

} // namespace topicscope::test
