#include "models/kafka/kafka_connector.h"

#include "models/kafka/admin_call.h"
#include "models/kafka/kafka_cluster.h"

#include <QDataStream>
#include <QJsonDocument>
#include <QJsonObject>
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

/// librdkafka drops its bootstrap connection as soon as it has learned the brokers, so when none of them can be reached
/// a metadata call only times out. Its statistics still name them.
std::vector<Broker> learnedBrokers(const QString& servers, const std::stop_token& stop)
{
    const auto client = createClient(
        RD_KAFKA_PRODUCER, {{"bootstrap.servers", servers}, {"statistics.interval.ms", "20"}}, RD_KAFKA_EVENT_STATS);
    if (!client) {
        return {};
    }
    const Queue events(rd_kafka_queue_get_main(client->get()));
    const auto deadline = Clock::now() + std::chrono::seconds(2);
    std::vector<Broker> brokers;
    while (brokers.empty() && Clock::now() < deadline && !stop.stop_requested()) {
        const Event event = nextEvent(events.get(), deadline, stop);
        if (rd_kafka_event_type(event.get()) != RD_KAFKA_EVENT_STATS) {
            continue;
        }
        const QJsonObject known = QJsonDocument::fromJson(rd_kafka_event_stats(event.get()))["brokers"].toObject();
        for (const QJsonValue broker : known) {
            if (const QString address = broker["nodename"].toString(); broker["source"] == "learned") {
                brokers.push_back(
                    {broker["nodeid"].toInt(), address.section(':', 0, -2), address.section(':', -1).toInt()});
            }
        }
    }
    return brokers;
}

/// Fails if none of the brokers can be reached. Otherwise gives a warning for each that cannot.
Result<std::vector<Error>> checkAdvertised(const std::vector<Broker>& brokers, const QStringList& answering,
                                           const Resolver& resolve, const std::stop_token& stop)
{
    std::vector<Endpoint> advertised;
    advertised.reserve(brokers.size());
    for (const Broker& broker : brokers) {
        advertised.push_back({broker.host, broker.port});
    }
    const auto reached = probeAll(advertised, [&](const Endpoint& endpoint) -> Result<> {
        QTcpSocket socket;
        return answering.contains(endpoint.text()) ? Result<>() : reach(socket, endpoint, resolve, stop);
    });
    std::vector<Error> warnings;
    for (size_t i = 0; i < brokers.size(); ++i) {
        if (!reached[i]) {
            warnings.push_back(advertisedUnreachable(brokers[i], answering.front(), reached[i].error()));
        }
    }
    if (!brokers.empty() && warnings.size() == brokers.size()) {
        return Failure(warnings.front());
    }
    return warnings;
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
    auto warnings = checkAdvertised(metadata ? metadata->brokers : learnedBrokers(answering.join(','), stop), answering,
                                    resolve, stop);
    if (!warnings) {
        return Failure(warnings.error());
    }
    if (!metadata && !stop.stop_requested()) {
        metadata = (*cluster)->metadata(Cluster::Detail::None, stop);
    }
    if (!metadata) {
        metadata.error().summary = QString("%1 is a Kafka port, but gave no metadata.").arg(answering.front());
        metadata.error().advice = "It may be a controller's port, or a listener that needs SASL.";
        return Failure(metadata.error());
    }
    return Connection{*cluster, std::move(*metadata), std::move(*warnings)};
}

} // namespace topicscope::kafka
