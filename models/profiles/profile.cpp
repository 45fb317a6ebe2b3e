#include "models/profiles/profile.h"

#include "models/kafka/kafka_connector.h"
#include "models/messages/formats/schema_registry.h"

namespace topicscope {

Result<Connection> connectTo(const Profile& profile, const std::stop_token& stop, const Resolver& resolve)
{
    return SchemaRegistry::at(profile.schemaRegistry).and_then([&](const std::shared_ptr<SchemaRegistry>& registry) {
        return kafka::connect(profile.bootstrapServers, resolve, stop).map([&](Connection connection) {
            connection.registry = registry;
            if (const auto answers = registry ? registry->check(stop) : Result<>(); !answers) {
                connection.warnings.push_back(answers.error());
            }
            return connection;
        });
    });
}

} // namespace topicscope
