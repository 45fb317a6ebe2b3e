#include "models/profiles/profile.h"

#include "models/kafka/kafka_connector.h"

namespace topicscope {

Result<Connection> connectTo(const Profile& profile, const std::stop_token& stop, const Resolver& resolve)
{
    return kafka::connect(profile.bootstrapServers, resolve, stop);
}

} // namespace topicscope
