#include "models/kafka/metadata_call.h"

#include "models/base/task.h"
#include "models/kafka/errors.h"

namespace topicscope::kafka {

Result<MetadataReply> requestMetadata(const SharedClient& client, const QString& topic,
                                      std::chrono::milliseconds timeout, const std::stop_token& stop)
{
    const auto result = std::make_shared<Result<MetadataReply>>();
    // librdkafka cannot interrupt this call.
    const auto call = [client, topic, timeout, result] {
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

} // namespace topicscope::kafka
