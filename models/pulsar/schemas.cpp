#include "models/pulsar/schemas.h"

#include "models/cluster/cluster.h"
#include "models/pulsar/names.h"

namespace topicscope::pulsar {

namespace {

class PulsarSchemas : public TopicSchemas {
public:
    explicit PulsarSchemas(std::shared_ptr<Client> client) : m_client(std::move(client)) {}

    Result<std::vector<TopicSchema>> readSchemas(const QString& topic, std::stop_token stop) override
    {
        return pulsar::readSchemas(m_client->admin, topic, stop);
    }

private:
    std::shared_ptr<Client> m_client;
};

} // namespace

Result<std::vector<TopicSchema>> readSchemas(AdminClient& admin, const QString& topic, const std::stop_token& stop)
{
    // A read asks only once, so a failure while the topic moves would leave all its messages undecoded.
    const auto reply =
        repeatDuringElection([&] { return admin.get("schemas/" + pathOf(topic).section('/', 1) + "/schemas", stop); },
                             [](const Result<QJsonValue>& tried) { return !tried && tried.error().temporary; }, stop);
    if (!reply && reply.error().kind != ErrorKind::NotFound) {
        return Failure(reply.error());
    }
    std::vector<TopicSchema> schemas;
    for (const QJsonValue each : reply.value_or(QJsonValue())["getSchemaResponses"].toArray()) {
        TopicSchema& schema = schemas.emplace_back(
            TopicSchema{each["version"].toInteger(), each["type"].toString(), each["data"].toString().toStdString()});
        const QJsonObject properties = each["properties"].toObject();
        for (const QString& name : properties.keys()) {
            schema.properties[name] = properties[name].toString();
        }
    }
    return schemas;
}

std::shared_ptr<TopicSchemas> createTopicSchemas(std::shared_ptr<Client> client)
{
    return std::make_shared<PulsarSchemas>(std::move(client));
}

} // namespace topicscope::pulsar
