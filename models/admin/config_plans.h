#pragma once

#include "models/cluster/batch.h"
#include "models/cluster/gated_cluster.h"

namespace topicscope {

/// Such as "topic orders" or "all brokers".
QString subjectText(Scope scope, const QString& name);
/// The same for a batch's item, where a topic goes by its bare name.
QString itemSubject(Scope scope, const QString& name);
/// A broker gives a value back in its own spelling, such as 1.0 for 1, or a list without its spaces.
bool meanTheSame(const QString& left, const QString& right);
/// Takes the changes by the subject's name.
std::vector<ConfigUpdate> updatesOf(const std::map<QString, ConfigChanges>& changes);

/// Previews changes to the configs of topics, brokers, namespaces or quotas. The values are in the editor's own form.
/// The server checks them, and a topic's item tells which records would be deleted. Changes nothing, and blocks.
Result<Batch> planConfigChanges(const GatedCluster& cluster, Scope scope, const std::vector<ConfigUpdate>& updates,
                                const std::stop_token& stop);
/// The same for one set of changes, as a user typed them, on each of the subjects.
Result<Batch> planTypedConfigs(const GatedCluster& cluster, Scope scope, const QStringList& names, ConfigChanges typed,
                               const std::stop_token& stop);

} // namespace topicscope
