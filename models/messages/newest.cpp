#include "models/messages/newest.h"

#include <queue>

#include <algorithm>
#include <deque>
#include <utility>

namespace topicscope {
namespace {

/// What is known of one range's last records.
struct Tail {
    struct Mark {
        std::int64_t offset = 0;
        std::int64_t timestamp = 0;
        int batchIndex = 0;
    };

    /// Newest first.
    std::vector<Mark> marks;
    /// Everything from this offset on has been looked at.
    std::int64_t seenFrom = 0;
    std::int64_t window = 0;
    /// How many of the marks are among the newest records overall.
    size_t taken = 0;
    bool failed = false;
};

void merge(std::vector<Tail>& tails, std::int64_t count)
{
    std::priority_queue<std::pair<std::int64_t, size_t>> heads;
    const auto offer = [&](size_t index) {
        if (const Tail& tail = tails[index]; tail.taken < tail.marks.size()) {
            heads.emplace(tail.marks[tail.taken].timestamp, index);
        }
    };
    for (size_t index = 0; index < tails.size(); ++index) {
        tails[index].taken = 0;
        offer(index);
    }
    for (; count > 0 && !heads.empty(); --count) {
        const size_t index = heads.top().second;
        heads.pop();
        ++tails[index].taken;
        offer(index);
    }
}

} // namespace

void keepNewest(RecordReader& reader, std::vector<OffsetRange>& ranges, std::int64_t count, bool batched,
                const std::stop_token& stop)
{
    std::vector<Tail> tails;
    tails.reserve(ranges.size());
    for (const OffsetRange& range : ranges) {
        tails.push_back({.seenFrom = range.to, .window = batched ? 2 : count * 3 / 2 / std::ssize(ranges) + 4});
    }
    while (!stop.stop_requested()) {
        // If all of a tail's marks were taken, its unread records may be newer than another tail's.
        std::vector<OffsetRange> windows;
        std::vector<Tail*> owners;
        for (size_t index = 0; index < tails.size(); ++index) {
            Tail& tail = tails[index];
            if (!tail.failed && tail.taken == tail.marks.size() && std::cmp_less(tail.taken, count) &&
                tail.seenFrom > ranges[index].from) {
                OffsetRange& window = windows.emplace_back(ranges[index]);
                window.to = tail.seenFrom;
                window.from = tail.seenFrom = std::max(window.from, window.to - tail.window);
                tail.window *= 4;
                owners.push_back(&tail);
            }
        }
        if (windows.empty()) {
            break;
        }
        std::vector<std::deque<Tail::Mark>> found(windows.size());
        const auto keep = [&](size_t window, const RecordView& record) {
            found[window].push_front({record.offset, record.timestamp, std::max(record.id.batchIndex, 0)});
            found[window].resize(std::min<size_t>(found[window].size(), count));
            return true;
        };
        reader.read(windows, {keep, [&](size_t window, const Result<>& result) { owners[window]->failed = !result; }},
                    stop);
        for (size_t window = 0; window < windows.size(); ++window) {
            std::ranges::copy(found[window], std::back_inserter(owners[window]->marks));
        }
        merge(tails, count);
    }
    for (size_t index = 0; index < tails.size(); ++index) {
        const Tail& tail = tails[index];
        if (tail.taken > 0) {
            ranges[index].from = tail.marks[tail.taken - 1].offset;
        } else if (tail.failed) {
            ranges[index].from = tail.seenFrom;
        } else {
            ranges[index].from = ranges[index].to;
        }
        ranges[index].skip = tail.taken > 0 ? tail.marks[tail.taken - 1].batchIndex : 0;
    }
}

} // namespace topicscope
