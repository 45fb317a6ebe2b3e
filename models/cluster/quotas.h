#pragma once

#include "models/cluster/configs.h"

namespace topicscope {

/// Whom a client quota applies to: a user, a client id, both, or an IP address.
struct QuotaEntity {
    /// By Kafka's entity type: "user", "client-id" or "ip". No name stands for the default of that type.
    std::map<QString, std::optional<QString>> parts;

    /// Identifies the entity to a ConfigEditor, such as "client-id=web,user". Any name survives the round trip.
    [[nodiscard]] QString name() const;
    static QuotaEntity named(const QString& name);
    /// Such as "user alice with the default client id".
    [[nodiscard]] QString text() const;
};

class QuotaAdmin : public ConfigEditor {
public:
    /// Each entity that has a quota, by `QuotaEntity::name`.
    virtual Result<std::map<QString, Configs>> listQuotas(std::stop_token stop) = 0;
};

} // namespace topicscope
