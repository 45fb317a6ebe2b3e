#include "models/rates/disk_growth.h"

namespace topicscope {
namespace {

void forecastFullDisks(BrokerDisk& disk)
{
    std::vector<double> growthOfVolumes(disk.dirs.size());
    disk.growth = disk.dirs.empty() ? unknownNumber : 0;
    for (const DirUsage& dir : disk.dirs) {
        growthOfVolumes[dir.volume] += dir.growth;
        disk.growth += dir.growth;
    }
    for (DirUsage& dir : disk.dirs) {
        if (const double growth = growthOfVolumes[dir.volume]; dir.freeBytes >= 0 && !std::isnan(growth)) {
            dir.secondsUntilFull = growth > 0 ? dir.freeBytes / growth : std::numeric_limits<double>::infinity();
            disk.secondsUntilFull = std::fmin(disk.secondsUntilFull, dir.secondsUntilFull);
        }
    }
}

} // namespace

void DiskGrowth::measure(const Metadata& metadata, const Storage& previous, Storage& storage, Clock::time_point now)
{
    // Only a replica that was in sync at both readings counts. A move or a catch-up would pass for traffic.
    const auto wasCatchingUp = std::exchange(m_catchingUp, {});
    const auto wasArriving = std::exchange(m_arriving, {});
    std::set<int> rearranged;
    std::map<std::pair<int, int>, std::int64_t> gains;
    int position = 0;
    size_t hint = 0;
    for (const Topic& topic : metadata.topics) {
        const Layout::Entry* old = previous.layout->find(topic.name, hint);
        for (const Partition& partition : topic.partitions) {
            const int oldPosition = old && partition.id < old->count ? old->first + partition.id : -1;
            for (const StoredCopy& copy : previous.copiesAt(oldPosition)) {
                if (!contains(partition.replicas, copy.broker)) {
                    rearranged.insert(copy.broker);
                }
            }
            for (const StoredCopy& copy : storage.copiesAt(position++)) {
                const StoredCopy* before = previous.copyAt(oldPosition, copy.broker);
                const bool unseen =
                    !before && !previous.copiesAt(oldPosition).empty() && !previous.diskOf(copy.broker).dirs.empty();
                if (contains(partition.adding, copy.broker)) {
                    m_arriving.emplace(topic.name, partition.id, copy.broker);
                } else if (unseen || wasArriving.contains({topic.name, partition.id, copy.broker})) {
                    rearranged.insert(copy.broker);
                }
                if (!contains(partition.isr, copy.broker)) {
                    m_catchingUp.emplace(topic.name, partition.id, copy.broker);
                } else if (before && !wasCatchingUp.contains({topic.name, partition.id, copy.broker})) {
                    gains[{copy.broker, copy.dir}] += copy.bytes - before->bytes;
                }
            }
        }
    }

    // What a broker gained with other replicas says nothing about its future.
    std::erase_if(m_points, [&](const auto& entry) { return rearranged.contains(entry.first.first); });
    const double elapsed = toSeconds(now - std::exchange(m_lastTime, now));
    for (auto& [broker, disk] : storage.brokers) {
        for (int index = 0; DirUsage& dir : disk.dirs) {
            std::deque<Point>& points = m_points[{broker, dir.path}];
            const Point last = points.empty() ? Point() : points.back();
            const bool readBefore = !points.empty() && !previous.diskOf(broker).dirs.empty();
            points.push_back({last.seconds + (readBefore ? elapsed : 0), last.gained + gains[{broker, index++}]});
            while (points.back().seconds - points.front().seconds > mostSeconds) {
                points.pop_front();
            }
            disk.growthSeconds = points.back().seconds - points.front().seconds;
            if (disk.growthSeconds >= leastSeconds) {
                dir.growth = (points.back().gained - points.front().gained) / disk.growthSeconds;
            }
        }
        forecastFullDisks(disk);
    }
}

} // namespace topicscope
