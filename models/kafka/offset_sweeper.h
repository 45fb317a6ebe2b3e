#pragma once

#include "models/kafka/offset_lookup.h"

#include <functional>
#include <map>
#include <set>

namespace topicscope::kafka {

/// Asks for offsets in calls of a bounded size to one leader each, so that a slow broker delays only its own
/// partitions.
class OffsetSweeper : public OffsetReader {
public:
    /// `lookup` must ask for `position`. `firstTopic` names the topic to ask for first.
    OffsetSweeper(std::unique_ptr<OffsetLookup> lookup, const Metadata& metadata, LogPosition position,
                  std::function<QString()> firstTopic);

    std::vector<OffsetReading> sweep(Clock::time_point deadline, std::stop_token stop) override;
    void retarget(const Metadata& metadata) override;

private:
    struct Target {
        int partition = 0;
        /// Negative if the partition has no leader.
        int leader = -1;
        Clock::time_point lastAsked;
    };

    struct TopicTargets {
        std::string name;
        std::vector<Target> targets;
    };

    struct Chunk {
        std::shared_ptr<OffsetQuestion> question;
        /// The index of each of its partitions in a sweep's result.
        std::vector<size_t> positions;
        bool inFlight = false;
        Clock::time_point sent;
    };

    /// Copies into the targets when each was last asked for.
    void noteTimesAsked();
    void buildChunks();
    /// The chunks that still lack a reading, by leader and from the back of each list: the chunks of the first topic,
    /// then the chunks that have waited longest.
    std::map<int, std::vector<size_t>> due(const std::vector<OffsetReading>& readings);
    void askAndCollect(std::vector<OffsetReading>& readings, Clock::time_point deadline, const std::stop_token& stop);
    void collect(const OffsetAnswer& answer, std::vector<OffsetReading>& readings);
    /// Looks up the leaders of the topics whose brokers refused. Returns whether any has changed.
    bool followLeaders(const std::stop_token& stop);

    std::unique_ptr<OffsetLookup> m_lookup;
    bool m_byTime;
    std::function<QString()> m_firstTopic;
    std::vector<TopicTargets> m_topics;
    std::vector<Chunk> m_chunks;
    std::set<std::string> m_misrouted;
    Clock::time_point m_began;
    size_t m_partitionCount = 0;
    size_t m_inFlight = 0;
    std::map<int, int> m_inFlightTo;
};

} // namespace topicscope::kafka
