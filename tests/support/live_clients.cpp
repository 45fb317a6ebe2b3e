#include "tests/support/live_clients.h"

#include "models/kafka/errors.h"
#include "models/kafka/wire/routes.h"
#include "tests/support/batches.h"

namespace topicscope::test {

using namespace std::chrono_literals;

namespace {

constexpr int stepsPerSecond = 10;

/// Version 3 of Kafka's Produce. Topicscope itself sends through librdkafka, which cannot be made to skip the
/// coordinator.
struct RawProduce {
    static constexpr kafka::wire::Api api{.name = "Produce", .key = 0, .lowest = 3, .highest = 3};

    /// Only the fields up to the error code of the one partition.
    struct Response {
        std::int32_t topicCount = 0;
        std::string topic;
        std::int32_t partitionCount = 0;
        std::int32_t partition = 0;
        std::int16_t errorCode = 0;
        std::int32_t throttleTimeMs = 0;

        void fields(auto& field)
        {
            std::apply([&](auto&... each) { (field("", each), ...); },
                       std::tie(topicCount, topic, partitionCount, partition, errorCode));
        }
    };

    std::string topic;
    kafka::wire::Blob batch;
    std::string transactionalId = "lost";
    std::int16_t acks = -1;
    std::int32_t timeoutMs = 10'000;
    std::int32_t count = 1;
    std::int32_t partition = 0;

    void fields(auto& field)
    {
        std::apply([&](auto&... each) { (field("", each), ...); },
                   std::tie(transactionalId, acks, timeoutMs, count, topic, count, partition, batch));
    }
};

} // namespace

PacedWriter::PacedWriter(const Brokers& brokers)
    : m_client(
          must(kafka::createClient(RD_KAFKA_PRODUCER, {.properties = {{"bootstrap.servers", brokers.address()}}}))),
      m_thread([this](const std::stop_token& stop) { write(stop); })
{
}

void PacedWriter::setRates(const QString& topic, const std::vector<int>& rates)
{
    const std::scoped_lock lock(m_mutex);
    m_rates[topic] = rates;
}

void PacedWriter::write(const std::stop_token& stop)
{
    std::map<QString, kafka::TopicHandle> topics;
    QByteArray value = "private-value";
    const auto start = Clock::now();
    for (int step = 0; sleepUntil(start + step * 1000ms / stepsPerSecond, stop); ++step) {
        const std::scoped_lock lock(m_mutex);
        for (const auto& [name, rates] : m_rates) {
            if (!topics.contains(name)) {
                topics[name].reset(rd_kafka_topic_new(m_client.get(), qPrintable(name), nullptr));
            }
            for (int partition = 0; partition < std::ssize(rates); ++partition) {
                const QByteArray key = "private-key-" + QByteArray::number(partition);
                const int due =
                    rates[partition] * (step + 1) / stepsPerSecond - rates[partition] * step / stepsPerSecond;
                for (int record = 0; record < due; ++record) {
                    rd_kafka_produce(topics[name].get(), partition, RD_KAFKA_MSG_F_COPY, value.data(), value.size(),
                                     key.constData(), key.size(), nullptr);
                }
            }
        }
        rd_kafka_poll(m_client.get(), 0);
    }
}

PacedConsumer::PacedConsumer(const Brokers& brokers, const QString& group, QString topic, const ConsumerHabits& habits)
    : m_client(must(kafka::createClient(
          RD_KAFKA_CONSUMER, {.properties = {{"bootstrap.servers", brokers.address()},
                                             {"group.id", group},
                                             {"client.id", group + "-worker"},
                                             {"auto.offset.reset", "earliest"},
                                             {"heartbeat.interval.ms", "500"},
                                             {"auto.commit.interval.ms", QString::number(habits.commitMs)}}}))),
      m_topic(std::move(topic)), m_rate(habits.recordsPerSecond)
{
    rd_kafka_poll_set_consumer(m_client.get());
    const kafka::PartitionList list(rd_kafka_topic_partition_list_new(1));
    for (const int partition : habits.assigned.empty() ? std::vector<int>{RD_KAFKA_PARTITION_UA} : habits.assigned) {
        rd_kafka_topic_partition_list_add(list.get(), qPrintable(m_topic), partition);
    }
    must(kafka::check((habits.assigned.empty() ? rd_kafka_subscribe : rd_kafka_assign)(m_client.get(), list.get()),
                      nullptr));
    m_thread = std::jthread([this](const std::stop_token& stop) { read(stop); });
}

void PacedConsumer::stallOn(int partition)
{
    const int before = m_stalled.exchange(partition);
    if (before != partition) {
        m_paused.wait(before);
    }
}

void PacedConsumer::read(const std::stop_token& stop)
{
    using Message = Owned<rd_kafka_message_t, rd_kafka_message_destroy>;
    while (sleepUntil(Clock::now() + 1000ms / stepsPerSecond, stop)) {
        if (const int wanted = m_stalled, paused = m_paused; wanted != paused) {
            const kafka::PartitionList list(rd_kafka_topic_partition_list_new(1));
            rd_kafka_topic_partition_list_add(list.get(), qPrintable(m_topic), std::max(wanted, paused));
            (wanted < 0 ? rd_kafka_resume_partitions : rd_kafka_pause_partitions)(m_client.get(), list.get());
            m_paused = wanted;
            m_paused.notify_all();
        }
        for (int left = m_rate / stepsPerSecond; left > 0 && Message(rd_kafka_consumer_poll(m_client.get(), 0));
             --left) {
        }
    }
}

void writeHangingTransaction(const Brokers& brokers, const QString& topic, std::int64_t producerId)
{
    // The places of the header's fields, from Kafka's documentation of the format.
    QByteArray batch = batchAround(recordsWith({"never-committed"}), 0, 1);
    batch[22] = 0x10;
    qToBigEndian(Clock::epochMs(), batch.data() + 27);
    qToBigEndian(Clock::epochMs(), batch.data() + 35);
    qToBigEndian(producerId, batch.data() + 43);
    batch.replace(51, 6, QByteArray(6, '\0'));
    sealBatch(batch);
    const QString server = brokers.address().section(',', 0, 0);
    const auto client = std::make_shared<kafka::wire::Client>(
        std::vector<Endpoint>{{server.section(':', 0, 0), server.section(':', 1).toInt()}},
        std::make_shared<kafka::wire::Connector>(Access(), false));
    kafka::wire::Routes routes(client);
    must(routes.refresh({topic}, {}));
    const auto reply = client->channel(must(routes.find(topic, 0)).leader)
                           ->call(RawProduce{topic.toStdString(), {batch.toStdString()}}, {{}, 15s});
    must(kafka::checkCode(must(reply).errorCode));
}

} // namespace topicscope::test
