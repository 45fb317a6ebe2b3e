#include "models/pulsar/pulsar_producer.h"

#include "models/pulsar/names.h"
#include "models/pulsar/web_socket_pool.h"
#include "models/pulsar/wire.h"

#include <QUrlQuery>

#include <thread>

namespace topicscope::pulsar {

namespace {

using namespace std::chrono_literals;

constexpr size_t mostProducerSockets = 100;
constexpr std::int64_t mostPending = 5000;
constexpr std::int64_t mostPendingBytes = 16 << 20;
constexpr auto longestWaitForSockets = 15s;
/// A partition number that means "send to the whole topic, and let the broker route".
constexpr int routedByBroker = -1;

QString queryOf(const ProducerSettings& settings)
{
    QUrlQuery query(settings.partitioner);
    if (!query.hasQueryItem("batchingEnabled")) {
        query.addQueryItem("batchingEnabled", settings.keepKeysApart ? "false" : "true");
    }
    query.addQueryItem("batchingMaxMessages", QString::number(settings.batchRecords));
    query.addQueryItem("batchingMaxPublishDelay", QString::number(std::max(settings.lingerMs, 1)));
    query.addQueryItem("compressionType", settings.compression == "gzip" ? "ZLIB" : settings.compression.toUpper());
    query.addQueryItem("sendTimeoutMillis", QString::number(settings.deliveryTimeoutMs + settings.lingerMs));
    return query.toString();
}

class PulsarProducer : public Producer {
public:
    PulsarProducer(const Service& service, Topic topic, const ProducerSettings& settings)
        : m_topic(std::move(topic)), m_query(queryOf(settings)),
          m_receiptTimeout((settings.deliveryTimeoutMs + settings.lingerMs) * 1ms + 5s), m_pool(service),
          m_listener([this](const std::stop_token& stop) { listen(stop); })
    {
    }

    /// Opens the sockets before the first record, so that its latency does not include opening them.
    Result<> warmUp(bool routed, const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        for (int partition = 0; partition < (routed ? 1 : std::min<int>(m_topic.partitionCount(), mostProducerSockets));
             ++partition) {
            socketFor(routed ? routedByBroker : partition);
        }
        m_progressed.wait_for(lock, stop, longestWaitForSockets, [this] {
            return m_refusal || std::ranges::all_of(m_sockets, [](const auto& each) { return each.second.open; });
        });
        return m_refusal ? Failure(*m_refusal) : Result<>();
    }

    bool send(const OutgoingRecord& record, const std::stop_token& stop) override
    {
        const int partition = record.partition.value_or(routedByBroker);
        // A socket to a partition that does not exist would create a topic of its name.
        const auto sendable = partition < m_topic.partitionCount()
                                  ? checkSendable(record)
                                  : fail(ErrorKind::NotFound, "The topic has no such partition.");
        const std::int64_t sequence = m_sequence++;
        const QString frame = sendFrame(record, sequence);
        std::unique_lock lock(m_mutex);
        const auto hasRoom = [&] {
            return m_pending < mostPending && m_pendingBytes < mostPendingBytes &&
                   (m_socketIdOf.contains(partition) || makeRoomForSocket());
        };
        if (!m_progressed.wait(lock, stop, hasRoom)) {
            return false;
        }
        if (!sendable || m_refusal) {
            m_report.addFailure(sendable ? *m_refusal : sendable.error(), record.number);
            return true;
        }
        const int socketId = socketFor(partition);
        m_sockets[socketId].pending[sequence] = {Clock::now(), frame.size(), record.number};
        ++m_pending;
        m_pendingBytes += frame.size();
        m_pool.send(socketId, frame);
        return true;
    }

    void finish(std::stop_token stop) override
    {
        std::unique_lock lock(m_mutex);
        const auto settled = [this] { return m_pending == 0; };
        // After a stop, wait briefly for the messages in flight, so that their real outcomes are counted.
        if (!m_progressed.wait(lock, stop, settled) && !m_progressed.wait_for(lock, 1s, settled)) {
            while (!m_sockets.empty()) {
                closeSocket(m_sockets.begin()->first, {ErrorKind::OutcomeUnknown,
                                                       "Stopped before the broker answered.",
                                                       {},
                                                       "The broker may still have stored the message."});
            }
        }
    }

    [[nodiscard]] ProducerReport report() const override
    {
        const std::scoped_lock lock(m_mutex);
        return m_report;
    }

    ProducerReport finalReport() override { return report(); }

private:
    struct Pending {
        Clock::time_point sent;
        std::int64_t bytes = 0;
        std::int64_t number = -1;
    };

    struct Socket {
        int partition = 0;
        bool open = false;
        /// The unacknowledged messages, by sequence number.
        std::map<std::int64_t, Pending> pending;
    };

    int socketFor(int partition)
    {
        if (!m_socketIdOf.contains(partition)) {
            const QString name = partition == routedByBroker ? m_topic.name : holderOf(m_topic, partition);
            const int socketId = m_socketIdOf[partition] = m_pool.open("producer/" + pathOf(name) + '?' + m_query);
            m_sockets[socketId].partition = partition;
            m_report.connections = std::max(m_report.connections, static_cast<int>(m_sockets.size()));
        }
        return m_socketIdOf[partition];
    }

    bool makeRoomForSocket()
    {
        if (m_sockets.size() >= mostProducerSockets) {
            if (const auto idle =
                    std::ranges::find_if(m_sockets, [](const auto& each) { return each.second.pending.empty(); });
                idle != m_sockets.end()) {
                closeSocket(idle->first, {});
            }
        }
        return m_sockets.size() < mostProducerSockets;
    }

    /// Closes the socket, and fails its unacknowledged messages with `error`.
    void closeSocket(int socketId, const Error& error)
    {
        const Socket socket = std::move(m_sockets.extract(socketId).mapped());
        m_socketIdOf.erase(socket.partition);
        m_pool.close(socketId);
        for (const auto& [sequence, pending] : socket.pending) {
            --m_pending;
            m_pendingBytes -= pending.bytes;
            m_report.addFailure(error, pending.number);
        }
    }

    void listen(const std::stop_token& stop)
    {
        while (!stop.stop_requested()) {
            const auto events = m_pool.await(Clock::now() + 1s, stop);
            const std::scoped_lock lock(m_mutex);
            std::ranges::for_each(events, [this](const auto& event) { receive(event); });
            const auto overdue = [this](const auto& each) {
                return !each.second.pending.empty() &&
                       Clock::now() - each.second.pending.begin()->second.sent > m_receiptTimeout;
            };
            for (auto late = std::ranges::find_if(m_sockets, overdue); late != m_sockets.end();
                 late = std::ranges::find_if(m_sockets, overdue)) {
                closeSocket(late->first, {ErrorKind::TimedOut, "The message was not acknowledged in time."});
            }
            m_progressed.notify_all();
        }
    }

    void receive(const WebSocketPool::Event& event)
    {
        const auto found = m_sockets.find(event.socketId);
        if (found == m_sockets.end()) {
            return;
        }
        Socket& socket = found->second;
        if (event.kind == WebSocketPool::Event::Kind::Opened) {
            socket.open = true;
        } else if (event.kind == WebSocketPool::Event::Kind::Closed) {
            Error error = withMissingPermission("the permission to produce", Result<>(Failure(event.error))).error();
            error.beforeSending = !socket.open;
            if (socket.open && socket.pending.size() > 1 && !error.isSilence()) {
                // The broker closes the socket over one message, and may have stored the others.
                error.kind = ErrorKind::OutcomeUnknown;
            }
            // Remember a refusal to open: retrying for each record would flood the broker.
            m_refusal = socket.open ? m_refusal : error;
            closeSocket(event.socketId, error);
        } else {
            countReceipt(socket, parseReceipt(event.frame));
        }
    }

    void countReceipt(Socket& socket, const Receipt& receipt)
    {
        const auto answered = socket.pending.extract(receipt.sequence);
        if (!answered) {
            return;
        }
        --m_pending;
        m_pendingBytes -= answered.mapped().bytes;
        if (!receipt.id) {
            m_report.addFailure(receipt.id.error(), answered.mapped().number);
            return;
        }
        ++m_report.delivered;
        m_report.lastId = *receipt.id;
        if (socket.partition != routedByBroker && m_topic.partitioned) {
            m_report.lastId.partition = socket.partition;
        }
        m_report.requests = m_report.batches += receipt.id->batchIndex <= 0 ? 1 : 0;
        m_report.latency.add((Clock::now() - answered.mapped().sent) / 1us);
    }

    Topic m_topic;
    QString m_query;
    Clock::duration m_receiptTimeout;
    WebSocketPool m_pool;
    std::atomic<std::int64_t> m_sequence = 0;
    mutable std::mutex m_mutex;
    std::condition_variable_any m_progressed;
    std::map<int, Socket> m_sockets;
    /// The socket id of each partition.
    std::map<int, int> m_socketIdOf;
    std::int64_t m_pending = 0;
    std::int64_t m_pendingBytes = 0;
    std::optional<Error> m_refusal;
    ProducerReport m_report;
    std::jthread m_listener;
};

} // namespace

Result<std::unique_ptr<Producer>> createProducer(Client& client, const QString& topic, const ProducerSettings& settings,
                                                 const std::stop_token& stop)
{
    if (!client.hasSockets) {
        return fail(ErrorKind::Other, "Sending needs Pulsar's WebSocket API, which is off on this service.", {},
                    socketAdvice);
    }
    return client.catalog.lookUp(topic, stop).and_then([&](Topic found) {
        auto producer = std::make_unique<PulsarProducer>(client.admin.service(), std::move(found), settings);
        return (settings.measure ? producer->warmUp(!settings.partitioner.isEmpty(), stop) : Result<>())
            .map([&]() -> std::unique_ptr<Producer> { return std::move(producer); });
    });
}

} // namespace topicscope::pulsar
