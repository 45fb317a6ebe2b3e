#pragma once

#include "models/profiles/properties.h"

/// Other clients name a login by its plug-in class. These functions put Topicscope's own properties in its place.
namespace topicscope {

/// Translates the login of a Pulsar client.conf. Returns any other file's properties unchanged.
Result<QList<Property>> withPulsarLogin(QList<Property> properties);

/// Translates the logins of Amazon MSK, Google's managed Kafka and Azure, and a token endpoint that is a file.
Result<QList<Property>> withCloudLogin(const QList<Property>& properties);

} // namespace topicscope
