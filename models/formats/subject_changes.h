#pragma once

#include "models/cluster/gate.h"
#include "models/formats/subjects.h"

/// Changes to a registry. Each function goes through the gate, logs what it replaces, and blocks.
namespace topicscope {

/// Refuses a schema that is incompatible. Returns the version as read back, which is an old one if the subject had this
/// schema already.
Result<SubjectVersion> registerSchema(Gate& gate, const RegistryClient& registry, const SubjectVersion& schema,
                                      const std::stop_token& stop);
/// Says in a sentence what `registerSchema` returned.
QString registeredText(const SubjectVersion& registered);
/// An empty subject means the registry's default.
Result<> setCompatibility(Gate& gate, const RegistryClient& registry, const QString& subject, const QString& level,
                          const std::stop_token& stop);
/// Soft-deletes one version, or without a version all of them. Returns the versions that are gone.
Result<QList<int>> deleteSchemas(Gate& gate, const RegistryClient& registry, const QString& subject,
                                 std::optional<int> version, const std::stop_token& stop);
/// What such a deletion does to the records that were written with the schemas.
QString deletionEffect(const RegistryClient& registry);

} // namespace topicscope
