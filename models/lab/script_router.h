#pragma once

#include "models/cluster/record.h"
#include "models/lab/scenario.h"

#include <QJsonObject>

namespace topicscope {

namespace limits {
/// Time limits for a single call of the user's function, and for a whole workload.
constexpr int scriptCallSeconds = 1;
constexpr int scriptSeconds = 120;
} // namespace limits

/// Calls the user's JavaScript function for each record, and returns each record's partition. Each sender has its own
/// instance of the script, with its own variables. The engine has no file or network objects. If `real` is given, its
/// "value" and "headers" replace the scenario's templates.
Result<std::vector<int>> routeByScript(const Scenario& scenario, const KeyStream& keys, int partitions,
                                       const std::function<int(size_t record)>& senderOf, const std::stop_token& stop,
                                       const QJsonObject& real = {});

/// Runs a new instance of the script for a real record, and returns the record's partition.
Result<int> routeRecordByScript(const Script& script, const RecordView& record, int partitions, std::uint64_t seed,
                                const std::stop_token& stop);

/// Returns the script line that the error refers to, or 0 if the error names no line.
int scriptErrorLine(const Error& error);

} // namespace topicscope
