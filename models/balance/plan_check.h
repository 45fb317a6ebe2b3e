#pragma once

#include "models/balance/plan.h"
#include "models/balance/snapshot.h"

namespace topicscope {

/// What to do about a move that leaves replicas in fewer racks than it could.
enum class RackRule { Refuse, Warn };

/// Checks a plan against the cluster as it is now. Refuses a plan that is from another cluster, is stale or breaks a
/// hard rule. Returns it with the present replicas, sizes and rates, without the moves that have been made, and with
/// warnings as its notes.
Result<Plan> checkPlan(const Plan& plan, const Snapshot& snapshot, int diskPercent, RackRule racks = RackRule::Warn);
/// The topics that lose replicas, whose min.insync.replicas the check needs.
QStringList shrinkingTopics(const Plan& plan, const Snapshot& snapshot);
/// Refuses a lower factor that is below the partition's min.insync.replicas.
Result<> checkFactor(const Snapshot::Partition& partition, qsizetype factor);
/// The note for a lower factor where min.insync.replicas is unknown.
QString unknownMinIsrNote(const QString& topic);

} // namespace topicscope
