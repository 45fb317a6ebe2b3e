#include "models/kafka/sample_consumers.h"

#include "models/kafka/errors.h"

#include <thread>

namespace topicscope::kafka {

namespace {

class KafkaSampleConsumer : public SampleConsumer {
public:
    explicit KafkaSampleConsumer(Client client) : m_client(std::move(client)) {}

    /// Destroys the client on a detached thread: with the brokers gone, librdkafka may never finish leaving the group,
    /// and even the program's exit must not wait for that.
    ~KafkaSampleConsumer() override
    {
        std::thread([client = std::move(m_client)]() mutable { client.reset(); }).detach();
    }

    void consume(int most) override
    {
        using Message = Owned<rd_kafka_message_t, rd_kafka_message_destroy>;
        while (most-- > 0 && Message(rd_kafka_consumer_poll(m_client.get(), 0))) {
        }
    }

    void stall(const TopicPartition& place) override
    {
        const PartitionList list(rd_kafka_topic_partition_list_new(1));
        rd_kafka_topic_partition_list_add(list.get(), qUtf8Printable(place.topic), place.partition);
        rd_kafka_pause_partitions(m_client.get(), list.get());
    }

private:
    Client m_client;
};

class KafkaSampleConsumers : public SampleConsumers {
public:
    explicit KafkaSampleConsumers(ClientSettings connection) : m_connection(std::move(connection)) {}

    Result<std::unique_ptr<SampleConsumer>> join(const Permit& /*permit*/, const QString& group,
                                                 const QString& topic) override
    {
        ClientSettings settings = m_connection;
        settings.properties.insert({{"group.id", group},
                                    {"session.timeout.ms", "6000"},
                                    {"heartbeat.interval.ms", "1000"},
                                    {"client.id", group + "-worker"},
                                    {"auto.offset.reset", "earliest"},
                                    {"auto.commit.interval.ms", "1000"},
                                    {"queued.max.messages.kbytes", "1024"},
                                    {"max.partition.fetch.bytes", "65536"},
                                    {"fetch.min.bytes", "65536"},
                                    {"fetch.queue.backoff.ms", "100"}});
        // Bootstrapping again while leaving the group would keep the client from ever shutting down.
        settings.properties.insert("metadata.recovery.strategy", "none");
        auto client = createClient(RD_KAFKA_CONSUMER, settings);
        if (!client) {
            return Failure(client.error());
        }
        rd_kafka_poll_set_consumer(client->get());
        const PartitionList topics(rd_kafka_topic_partition_list_new(1));
        rd_kafka_topic_partition_list_add(topics.get(), qUtf8Printable(topic), RD_KAFKA_PARTITION_UA);
        return check(rd_kafka_subscribe(client->get(), topics.get()), nullptr)
            .map([&]() -> std::unique_ptr<SampleConsumer> {
                return std::make_unique<KafkaSampleConsumer>(std::move(*client));
            });
    }

private:
    ClientSettings m_connection;
};

} // namespace

std::unique_ptr<SampleConsumers> createSampleConsumers(const ClientSettings& connection)
{
    return std::make_unique<KafkaSampleConsumers>(connection);
}

} // namespace topicscope::kafka
