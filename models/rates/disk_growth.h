#pragma once

#include "models/base/clock.h"
#include "models/rates/storage.h"

#include <deque>
#include <set>

namespace topicscope {

/// Measures how fast each log directory grows, over the last hour at most.
class DiskGrowth {
public:
    /// A shorter measurement says little, as brokers delete a whole segment at a time.
    static constexpr double leastSeconds = 15;
    static constexpr double mostSeconds = 3600;

    /// Fills in the growth of `storage`. `previous` is the storage of the last call, and empty at first.
    void measure(const Metadata& metadata, const Storage& previous, Storage& storage, Clock::time_point now);

private:
    struct Point {
        /// Counts only the time in which the directory could be read.
        double seconds = 0;
        /// All that the directory has gained since the first point.
        std::int64_t gained = 0;
    };

    Clock::time_point m_lastTime;
    /// By broker and path.
    std::map<std::pair<int, QString>, std::deque<Point>> m_points;
    /// The topic, the partition and the broker of each replica that was not in sync in the last call.
    std::set<std::tuple<QString, int, int>> m_catchingUp;
    /// The same, for the replicas that a move was filling.
    std::set<std::tuple<QString, int, int>> m_arriving;
};

} // namespace topicscope
