#pragma once

#include "models/lab/scenario.h"

namespace topicscope {

namespace limits {
/// Time limits for a single call of the user's function or class, and for a whole workload.
constexpr int scriptCallSeconds = 1;
constexpr int classCallSeconds = 10;
constexpr int userCodeSeconds = 120;
constexpr int userCodeMiB = 512;
} // namespace limits

// The user's code runs in a child process: app/script for a function, and resources/java for a class. The child gets a
// frame with the code or the class's name, the topic, the partition count, the sender count, the seed, the key encoding
// and the configs. Then it gets frames of records, each record with its sender, key, value and headers. It answers each
// of those with the partitions so far, the kind of class, whether it timed out, and an error's summary, detail and
// advice. The summary is empty if all went well.

enum class UserCode { Script, Class };

struct UserRouting {
    /// Each record's partition.
    std::vector<int> assignment;
    /// True for a Kafka Partitioner, which Kafka's producer can call itself.
    bool kafkaClass = false;
};

struct RoutingTask {
    UserCode code = UserCode::Script;
    int partitions = 1;
    /// Each sender has its own instance of the code, with its own variables.
    int senders = 1;
    std::function<int(size_t record)> senderOf;
};

/// Calls the user's code for each record. Blocks.
Result<UserRouting> routeByUserCode(const Scenario& scenario, const KeyStream& keys, const RoutingTask& task,
                                    const std::stop_token& stop);

/// Runs a new instance of the script for a real record, and returns the record's partition. Blocks.
Result<int> routeRecordByScript(const Script& script, const Record& record, int partitions, std::uint64_t seed,
                                const std::stop_token& stop);

/// Returns the script line that the error refers to, or 0 if the error names no line.
int scriptErrorLine(const Error& error);

} // namespace topicscope
