#include "models/kafka/wire_producer.h"

#include "models/kafka/errors.h"
#include "models/kafka/leader_channels.h"
#include "models/kafka/send_queue.h"
#include "models/kafka/wire/produce_messages.h"

#include <future>

namespace topicscope::kafka {
namespace {

using namespace std::chrono_literals;

/// A longer queue is slower, since its batches have left the processor's cache by the time that they are sent.
constexpr size_t mostQueuedBytes = 16 << 20;
constexpr int replicationTimeoutMs = 10'000;

SendQueue::Answer answerIn(const wire::ReplyTo<wire::ProduceRequest>& reply, const QString& topic)
{
    if (!reply || reply->responses.empty() || reply->responses[0].partitionResponses.empty()) {
        Error error = reply ? wire::malformed("Produce").value() : reply.error();
        error.inconclusive = true;
        return {Failure(error)};
    }
    const auto& row = reply->responses[0].partitionResponses[0];
    const auto code = codeOf(row.errorCode);
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR || code == RD_KAFKA_RESP_ERR_DUPLICATE_SEQUENCE_NUMBER) {
        return {row.baseOffset};
    }
    Error error = withMissingPermission("Write on topic " + topic, explain(code));
    error.temporary |=
        code == RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS || code == RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS_AFTER_APPEND;
    return {Failure(error),
            code == RD_KAFKA_RESP_ERR_OUT_OF_ORDER_SEQUENCE_NUMBER || code == RD_KAFKA_RESP_ERR_UNKNOWN_PRODUCER_ID};
}

class WireProducer : public Producer {
public:
    WireProducer(const wire::SharedWire& client, QString topic, const ProducerSettings& settings, SendingStart start)
        : m_topic(std::move(topic)), m_settings(settings), m_stamp(*start.stamp), m_routes(std::move(start.routes)),
          m_channels(client), m_sender([this](const std::stop_token& stop) { run(stop); })
    {
    }

    bool send(const OutgoingRecord& record, const std::stop_token& stop) override
    {
        std::unique_lock lock(m_mutex);
        if (!m_progressed.wait(lock, stop, [this] { return m_queuedBytes < mostQueuedBytes; })) {
            return false;
        }
        SendQueue& queue =
            m_queues.try_emplace(record.partition.value_or(-1), m_stamp, m_settings, m_report).first->second;
        const size_t before = queue.bytes();
        if (queue.add(record)) {
            m_events->push({});
        }
        m_queuedBytes += queue.bytes() - before;
        return true;
    }

    void finish(std::stop_token stop) override
    {
        std::unique_lock lock(m_mutex);
        const auto drained = [this] { return m_queuedBytes == 0; };
        m_flushing = true;
        m_events->push({});
        if (!m_progressed.wait(lock, stop, drained)) {
            // Wait briefly for the requests in flight, so that their records' real outcomes are counted.
            discard(false);
            m_progressed.wait_for(lock, 500ms, drained);
            discard(true);
        }
        m_flushing = false;
    }

    [[nodiscard]] ProducerReport report() const override
    {
        const std::scoped_lock lock(m_mutex);
        return m_report;
    }

    ProducerReport finalReport() override { return report(); }

private:
    /// Without an answer, it only wakes the sender.
    struct Event {
        int partition = 0;
        std::int64_t batch = 0;
        std::optional<SendQueue::Answer> answer;
    };

    void discard(bool evenInFlight)
    {
        for (auto& [partition, queue] : m_queues) {
            queue.discard(evenInFlight);
        }
        recount();
    }

    void recount()
    {
        m_queuedBytes = 0;
        for (const auto& [partition, queue] : m_queues) {
            m_queuedBytes += queue.bytes();
        }
        m_progressed.notify_all();
    }

    void run(const std::stop_token& stop)
    {
        // Lingering and the pauses before a repeat end by time, and not by an event.
        for (bool busy = false; !stop.stop_requested();) {
            auto event = m_events->pop(Clock::now() + (busy ? 5ms : 1h), stop);
            std::unique_lock lock(m_mutex);
            bool repeats = false;
            for (; event; event = m_events->pop(Clock::now(), stop)) {
                repeats |= event->answer && m_queues.at(event->partition).settle(event->batch, *event->answer);
            }
            if (repeats) {
                lock.unlock();
                std::ignore = m_routes.refresh({m_topic}, stop);
                lock.lock();
            }
            for (auto& [partition, queue] : m_queues) {
                while (auto departure = queue.next(m_flushing)) {
                    post(partition, std::move(*departure), queue.inFlight() == 1);
                }
            }
            recount();
            busy = m_queuedBytes > 0;
        }
    }

    void post(int partition, SendQueue::Departure departure, bool alone)
    {
        // Batches that are on their way together share one connection, which keeps their order.
        Result<std::shared_ptr<wire::Channel>>& channel = m_channelOf[partition];
        if (alone) {
            channel = m_routes.find(m_topic, partition).map([this](const wire::Route& route) {
                return m_channels.to(route.leader, true);
            });
        }
        if (!channel) {
            m_events->push({partition, departure.batch, SendQueue::Answer{Failure(unsent(channel.error()))}});
            return;
        }
        // The request only points to the bytes, so the callback keeps them.
        const auto bytes = std::make_shared<const std::string>(std::move(departure.bytes));
        (*channel)->post<wire::ProduceRequest>(
            {.timeoutMs = replicationTimeoutMs, .topicData = {{m_topic.toStdString(), {{partition, {*bytes}}}}}},
            std::chrono::milliseconds(m_settings.deliveryTimeoutMs),
            [events = m_events, topic = m_topic, partition, batch = departure.batch, bytes](const auto& reply) {
                events->push({partition, batch, answerIn(reply, topic)});
            });
    }

    const QString m_topic;
    const ProducerSettings m_settings;
    const wire::BatchStamp m_stamp;
    const std::shared_ptr<wire::Inbox<Event>> m_events = std::make_shared<wire::Inbox<Event>>();

    mutable std::mutex m_mutex;
    std::condition_variable_any m_progressed;
    ProducerReport m_report;
    /// By partition.
    std::map<int, SendQueue> m_queues;
    size_t m_queuedBytes = 0;
    bool m_flushing = false;

    // Only the sender's thread uses these.
    wire::Routes m_routes;
    LeaderChannels m_channels;
    std::map<int, Result<std::shared_ptr<wire::Channel>>> m_channelOf;

    std::jthread m_sender;
};

} // namespace

Result<wire::BatchStamp> requestProducerId(wire::Client& client, const std::stop_token& stop)
{
    // A broker that is asked for the first time has to fetch a block of ids.
    for (wire::Retries retries(std::chrono::seconds(3));;) {
        auto stamp =
            client.channel(client.answeringBroker().value_or(-1))
                .and_then([&](const auto& channel) { return channel->call(wire::InitProducerIdRequest(), {stop}); })
                .and_then([](const wire::InitProducerIdResponse& reply) {
                    return checkCode(reply.errorCode).map([&] {
                        return wire::BatchStamp{reply.producerId, reply.producerEpoch};
                    });
                });
        if (stamp || !stamp.error().temporary || !retries.pause(stop)) {
            return stamp;
        }
    }
}

SendingStart SendingStart::ask(const wire::SharedWire& client, const QString& topic, const std::stop_token& stop)
{
    auto stamp = std::async(std::launch::async, [&] { return requestProducerId(*client, stop); });
    wire::Routes routes(client);
    // If this fails, the first batch finds no leader, and they are read again.
    std::ignore = routes.refresh({topic}, stop);
    return {stamp.get(), std::move(routes)};
}

std::unique_ptr<Producer> createWireProducer(const wire::SharedWire& client, const QString& topic,
                                             const ProducerSettings& settings, SendingStart start)
{
    return std::make_unique<WireProducer>(client, topic, settings, std::move(start));
}

} // namespace topicscope::kafka
