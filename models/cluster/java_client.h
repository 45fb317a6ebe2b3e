#pragma once

#include "models/cluster/permit.h"

#include <QMap>
#include <QString>

namespace topicscope {

/// For a cluster that Kafka's own Java producer can write to.
class JavaClients {
public:
    virtual ~JavaClients() = default;

    /// The settings with which a Java producer connects and logs in as this connection does. They hold secrets.
    [[nodiscard]] virtual QMap<QString, QString> producerSettings(const Permit& permit) const = 0;
};

} // namespace topicscope
