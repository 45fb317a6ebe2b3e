#pragma once

#include "models/cluster/metadata.h"
#include "models/cluster/offsets.h"
#include "models/kafka/native.h"

#include <QHash>

#include <functional>
#include <map>

namespace topicscope::kafka {

/// Asks for offsets in small calls to one leader each: one ListOffsets call is quadratic in its partitions, and waits
/// for its slowest broker.
class OffsetSweeper : public OffsetReader {
public:
    /// `firstTopic` names the topic to ask for first.
    OffsetSweeper(rd_kafka_t* client, const Metadata& metadata, LogPosition position,
                  std::function<QString()> firstTopic);

    std::vector<OffsetReading> sweep(Clock::time_point deadline, std::stop_token stop) override;
    void retarget(const Metadata& metadata) override;

private:
    struct Chunk {
        PartitionList partitions;
        /// The index of each of these partitions in a sweep's result.
        std::vector<size_t> positions;
        int leader = 0;
        bool inFlight = false;
        Clock::time_point sent;
    };

    /// The chunks to send, by leader and from the back of each list: the chunks of the first topic, then the chunks
    /// that have waited longest.
    std::map<int, std::vector<Chunk*>> due();
    /// When each partition was last asked for, by topic and partition id.
    [[nodiscard]] QHash<QByteArray, QHash<int, Clock::time_point>> lastAsked() const;
    /// Copies one reply into the readings, and returns the leader that sent it.
    int collect(rd_kafka_event_t* event, std::vector<OffsetReading>& readings);

    rd_kafka_t* m_client;
    LogPosition m_position;
    std::function<QString()> m_firstTopic;
    Queue m_replies;
    std::vector<Chunk> m_chunks;
    Clock::time_point m_began;
    size_t m_partitionCount = 0;
    size_t m_inFlight = 0;
    std::map<int, int> m_inFlightTo;
};

} // namespace topicscope::kafka
