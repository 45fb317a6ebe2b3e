#include "models/kafka/metadata_call.h"

#include "models/base/task.h"
#include "models/kafka/errors.h"
#include "models/kafka/wire/encoding.h"

namespace topicscope::kafka {

Result<MetadataReply> requestMetadata(const Result<SharedClient>& client, const QString& topic,
                                      std::chrono::milliseconds timeout, const std::stop_token& stop)
{
    if (!client) {
        return Failure(client.error());
    }
    const auto result = std::make_shared<Result<MetadataReply>>();
    // librdkafka cannot interrupt this call.
    const auto call = [client = *client, topic, timeout, result] {
        const TopicHandle only(topic.isEmpty() ? nullptr
                                               : rd_kafka_topic_new(client.get(), qUtf8Printable(topic), nullptr));
        const rd_kafka_metadata_t* reply = nullptr;
        const auto code =
            rd_kafka_metadata(client.get(), only ? 0 : 1, only.get(), &reply, static_cast<int>(timeout.count()));
        *result = check(code, nullptr).map([reply] { return MetadataReply(reply); });
    };
    if (!awaitOrAbandon(call, stop)) {
        return cancelled();
    }
    return std::move(*result);
}

Result<QHash<QString, QString>> requestTopicIds(const AdminCall& call, const QStringList& topics)
{
    QByteArrayList owned;
    std::vector<const char*> names;
    for (const QString& topic : topics) {
        names.push_back(owned.emplaceBack(topic.toUtf8()).constData());
    }
    const Owned<rd_kafka_TopicCollection_t, rd_kafka_TopicCollection_destroy> collection(
        rd_kafka_TopicCollection_of_topic_names(names.data(), names.size()));
    const auto event = call([&](auto* options, auto* queue) {
        rd_kafka_DescribeTopics(call.client->get(), collection.get(), options, queue);
    });
    if (!event) {
        return Failure(event.error());
    }
    QHash<QString, QString> ids;
    for (const auto* topic : items(event->get(), rd_kafka_DescribeTopics_result_topics)) {
        if (!rd_kafka_TopicDescription_error(topic)) {
            const rd_kafka_Uuid_t* id = rd_kafka_TopicDescription_topic_id(topic);
            wire::Uuid bytes{};
            qToBigEndian(rd_kafka_Uuid_most_significant_bits(id), bytes.data());
            qToBigEndian(rd_kafka_Uuid_least_significant_bits(id), bytes.data() + bytes.size() / 2);
            ids.insert(rd_kafka_TopicDescription_name(topic), wire::idText(bytes));
        }
    }
    return ids;
}

} // namespace topicscope::kafka
