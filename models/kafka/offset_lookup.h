#pragma once

#include "models/cluster/offsets.h"
#include "models/kafka/native.h"
#include "models/kafka/wire/client.h"

namespace topicscope::kafka {

/// Some partitions of one leader, to be asked for in one ListOffsets request.
struct OffsetQuestion {
    struct Topic {
        std::string name;
        std::vector<int> partitions;
    };

    int leader = 0;
    std::vector<Topic> topics;
};

struct OffsetAnswer {
    struct Row {
        std::int64_t offset = -1;
        int leaderEpoch = -1;
        rd_kafka_resp_err_t error = RD_KAFKA_RESP_ERR_NO_ERROR;
    };

    size_t question = 0;
    /// In the order asked.
    Result<std::vector<Row>> rows;
    Clock::time_point time;
};

/// Sends ListOffsets requests for one position in the log, through either client. For one thread at a time.
class OffsetLookup {
public:
    struct Pace {
        size_t partitionsPerCall = 0;
        /// A broker handles calls one at a time anyway, and each waiting call holds memory.
        int callsPerLeader = 0;
    };

    virtual ~OffsetLookup() = default;

    [[nodiscard]] virtual Pace pace() const = 0;
    /// Returns at once. The answer carries `number`.
    virtual void ask(size_t number, const std::shared_ptr<const OffsetQuestion>& question) = 0;
    /// Returns nothing if no answer has come by the deadline or a stop.
    virtual std::optional<OffsetAnswer> next(Clock::time_point deadline, const std::stop_token& stop) = 0;
    /// Drops the answers that are still on their way.
    virtual void forget() = 0;
    /// The present leader of each partition of these topics. Empty if they cannot be read, or if the client finds
    /// leaders by itself. Blocks.
    virtual std::map<std::pair<std::string, int>, int> leaders(const std::vector<std::string>& topics,
                                                               const std::stop_token& stop) = 0;
};

std::unique_ptr<OffsetLookup> wireOffsetLookup(wire::SharedWire client, LogPosition position);
std::unique_ptr<OffsetLookup> nativeOffsetLookup(SharedClient client, LogPosition position);

} // namespace topicscope::kafka
