#pragma once

#include "models/cluster/metadata.h"
#include "models/cluster/offsets.h"
#include "models/kafka/native.h"

namespace topicscope::kafka {

/// Asks for offsets in small calls to one leader each: one ListOffsets call is quadratic in its partitions, and waits
/// for its slowest broker.
class OffsetSweeper : public OffsetReader {
public:
    OffsetSweeper(rd_kafka_t* client, const Metadata& metadata, LogPosition position);

    std::vector<OffsetReading> sweep(Clock::time_point deadline, std::stop_token stop) override;

private:
    struct Chunk {
        PartitionList partitions;
        /// Where each of them belongs in a sweep's result.
        std::vector<size_t> positions;
        bool inFlight = false;
    };

    void collect(rd_kafka_event_t* event, std::vector<OffsetReading>& readings);

    rd_kafka_t* m_client;
    LogPosition m_position;
    Queue m_replies;
    std::vector<Chunk> m_chunks;
    size_t m_partitionCount = 0;
    size_t m_inFlight = 0;
};

} // namespace topicscope::kafka
