#pragma once

#include "models/cluster/record.h"
#include "models/lab/scenario.h"

#include <QJsonObject>

namespace topicscope {

namespace limits {
/// For one call of the user's function, and for all of a workload's.
constexpr int scriptCallSeconds = 1;
constexpr int scriptSeconds = 120;
} // namespace limits

/// Calls the user's JavaScript function for each record, and gives each record's partition.
/// Each sender has an instance of the script, with variables of its own. The engine has no file or network objects.
/// The "value" and "headers" of `real`, if given, replace the scenario's made-up ones.
Result<std::vector<int>> routeByScript(const Scenario& scenario, const KeyStream& keys, int partitions,
                                       const std::function<int(size_t record)>& senderOf, const std::stop_token& stop,
                                       const QJsonObject& real = {});

/// Runs the script afresh for one real record, and returns its partition.
Result<int> routeRecordByScript(const Script& script, const RecordView& record, int partitions, std::uint64_t seed,
                                const std::stop_token& stop);

/// The line that an error from the script is about; 0 if none.
int scriptErrorLine(const Error& error);

} // namespace topicscope
