#include "models/kafka/kafka_connector.h"

#include "models/kafka/kafka_cluster.h"

#include <QDataStream>
#include <QTcpSocket>

#include <future>

namespace topicscope::kafka {
namespace {

constexpr int replyTimeoutMs = 4000;
constexpr qint32 correlationId = 0x746f7063;

/// Sends the one request that every broker answers before authentication, ApiVersions v0, and checks the reply's id.
Result<> greet(QTcpSocket& socket, const Endpoint& endpoint)
{
    QDataStream stream(&socket);
    stream << qint32{10} << qint16{18} << qint16{0} << correlationId << qint16{-1};
    while (socket.bytesAvailable() < 8 && socket.waitForReadyRead(replyTimeoutMs)) {
    }
    const QByteArray start = socket.peek(8);
    qint32 size = 0;
    qint32 id = 0;
    stream >> size >> id;
    if (id == correlationId) {
        return {};
    }
    const char* behaviour = "It answered in another protocol.";
    if (start.startsWith("HTTP/")) {
        behaviour = "It answered as a web server.";
    } else if (start.startsWith("\x15\x03")) {
        behaviour = "It answered with a TLS alert; only plaintext listeners are supported.";
    } else if (start.isEmpty()) {
        behaviour = socket.error() == QAbstractSocket::SocketTimeoutError
                        ? "It accepted the connection but never answered, as a frozen broker would too."
                        : "It closed the connection without an answer, as a TLS listener would too.";
    }
    return fail(ErrorKind::WrongProtocol, QString("%1 does not answer as a Kafka broker.").arg(endpoint.text()),
                behaviour, "Check that this is a broker's client port, often 9092.");
}

/// The probes run side by side, so that dead servers cost one timeout between them.
template <class Probe>
std::vector<Result<>> probeAll(const std::vector<Endpoint>& endpoints, const Probe& probe)
{
    std::vector<std::future<Result<>>> running;
    running.reserve(endpoints.size());
    for (const Endpoint& endpoint : endpoints) {
        running.push_back(std::async(std::launch::async, probe, endpoint));
    }
    std::vector<Result<>> results;
    results.reserve(endpoints.size());
    for (auto& each : running) {
        results.push_back(each.get());
    }
    return results;
}

Error advertisedUnreachable(const Broker& broker, const QString& bootstrap, const Error& cause)
{
    return {ErrorKind::AdvertisedUnreachable,
            QString("%1 answers, but broker %2 advertises %3, which cannot be reached from here.")
                .arg(bootstrap, QString::number(broker.id), broker.address()),
            cause.summary,
            "Clients must use the address that a broker advertises. Unless the broker has just stopped, correct its "
            "advertised.listeners, or connect from a network where that address works."};
}

} // namespace

Result<Connection> connect(const QString& bootstrapServers, const Resolver& resolve, const std::stop_token& stop)
{
    const auto endpoints = parseEndpoints(bootstrapServers);
    if (!endpoints) {
        return Failure(endpoints.error());
    }
    const auto greeted = probeAll(*endpoints, [&](const Endpoint& endpoint) {
        QTcpSocket socket;
        return reach(socket, endpoint, resolve, stop).and_then([&] { return greet(socket, endpoint); });
    });
    // Servers that are down now stay on the list, behind those that answered: they may be all that is left later.
    QStringList answering;
    QStringList down;
    for (size_t i = 0; i < greeted.size(); ++i) {
        if (greeted[i]) {
            answering.append((*endpoints)[i].text());
        } else if (greeted[i].error().kind == ErrorKind::Refused) {
            down.append((*endpoints)[i].text());
        }
    }
    if (answering.isEmpty()) {
        return Failure(greeted.front().error());
    }

    const auto cluster = createCluster((answering + down).join(','));
    if (!cluster) {
        return Failure(cluster.error());
    }
    auto metadata = (*cluster)->metadata(Cluster::Detail::None, stop);
    if (!metadata && metadata.error().kind == ErrorKind::TimedOut && !stop.stop_requested()) {
        metadata = (*cluster)->metadata(Cluster::Detail::None, stop);
    }
    if (!metadata) {
        metadata.error().summary = QString("%1 is a Kafka port, but gave no metadata.").arg(answering.front());
        metadata.error().advice = "It may be a controller's port, or a listener that needs SASL.";
        return Failure(metadata.error());
    }

    Connection connection{*cluster, std::move(*metadata)};
    const auto& brokers = connection.metadata.brokers;
    std::vector<Endpoint> advertised;
    advertised.reserve(brokers.size());
    for (const Broker& broker : brokers) {
        advertised.push_back({broker.host, broker.port});
    }
    const auto reached = probeAll(advertised, [&](const Endpoint& endpoint) -> Result<> {
        QTcpSocket socket;
        return answering.contains(endpoint.text()) ? Result<>() : reach(socket, endpoint, resolve, stop);
    });
    for (size_t i = 0; i < brokers.size(); ++i) {
        if (!reached[i]) {
            connection.warnings.push_back(advertisedUnreachable(brokers[i], answering.front(), reached[i].error()));
        }
    }
    if (!brokers.empty() && connection.warnings.size() == brokers.size()) {
        return Failure(connection.warnings.front());
    }
    return connection;
}

} // namespace topicscope::kafka
