#include "models/messages/newest.h"

#include <queue>

#include <algorithm>
#include <map>

namespace topicscope {
namespace {

class NewestSearch {
public:
    NewestSearch(RecordReader& reader, std::vector<PlannedRange>& ranges, std::int64_t count, std::int64_t firstWindow,
                 const std::stop_token& stop)
        : m_reader(reader), m_ranges(ranges), m_count(count), m_stop(stop)
    {
        for (const PlannedRange& range : ranges) {
            m_tails.push_back({.seenFrom = range.offsets.to, .window = firstWindow});
        }
    }

    /// Reads further back in each range whose earliest record so far is among the newest.
    void readBackwards()
    {
        std::map<size_t, std::int64_t> starts;
        do {
            starts.clear();
            for (size_t index = 0; index < m_tails.size(); ++index) {
                Tail& tail = m_tails[index];
                if (hasUnread(index) && (!tail.earliest || !full() || *tail.earliest >= m_newest.top())) {
                    starts[index] = tail.seenFrom - std::exchange(tail.window, tail.window * 4);
                }
            }
            read(starts);
        } while (!starts.empty() && !m_stop.stop_requested());
    }

    /// The ranges that have a newer record among their unread offsets, and how far back to read for it.
    [[nodiscard]] std::map<size_t, std::int64_t> hiddenNewer(const OffsetsByTime& offsetsByTime) const
    {
        std::map<size_t, std::int64_t> starts;
        if (!full() || m_newest.top().timestamp == INT64_MAX) {
            return starts;
        }
        const auto offsets = offsetsByTime(m_newest.top().timestamp + 1);
        for (size_t index = 0; index < m_tails.size(); ++index) {
            if (hasUnread(index) && offsets[index] >= 0 && offsets[index] < m_tails[index].seenFrom) {
                starts[index] = std::max(offsets[index], m_tails[index].seenFrom - limits::lateRecords);
            }
        }
        return starts;
    }

    /// Reads each of these ranges from the given offset up to what has been seen.
    void read(const std::map<size_t, std::int64_t>& starts)
    {
        std::vector<OffsetRange> windows;
        std::vector<size_t> owners;
        for (const auto& [index, start] : starts) {
            OffsetRange& window = windows.emplace_back(m_ranges[index].offsets);
            window.from = std::max(window.from, start);
            window.to = std::exchange(m_tails[index].seenFrom, window.from);
            m_tails[index].earliest.reset();
            owners.push_back(index);
        }
        std::vector<bool> begun(windows.size());
        const auto consider = [&](size_t window, const RecordView& record) {
            const size_t index = owners[window];
            if (!m_ranges[index].isLate(record)) {
                const Mark mark{record.timestamp, index, record.offset, record.id.batchIndex};
                m_tails[index].earliest = begun[window] ? m_tails[index].earliest : mark;
                m_newest.push(mark);
            }
            begun[window] = true;
            if (std::ssize(m_newest) > m_count) {
                m_newest.pop();
            }
            return true;
        };
        const auto ended = [&](size_t window, const Result<>& result) {
            Tail& tail = m_tails[owners[window]];
            m_ranges[owners[window]].searchError = firstError(result);
            tail.faultFrom = result ? tail.faultFrom : windows[window].from;
        };
        const auto lost = [&](size_t window, const Error&) {
            m_tails[owners[window]].faultFrom = windows[window].from;
        };
        if (!windows.empty()) {
            m_reader.read(windows, {consider, ended, lost}, m_stop);
        }
    }

    void narrowRanges()
    {
        const std::optional<Mark> oldest = full() ? std::optional(m_newest.top()) : std::nullopt;
        for (size_t index = 0; index < m_ranges.size(); ++index) {
            PlannedRange& range = m_ranges[index];
            range.offsets.from = m_tails[index].faultFrom.value_or(range.offsets.to);
            if (oldest && index == oldest->range) {
                range.oldest = {oldest->timestamp, oldest->offset, oldest->batchIndex};
            } else if (oldest) {
                // Among equal timestamps, the later range counts as newer.
                range.oldest = {oldest->timestamp, index > oldest->range ? INT64_MIN : INT64_MAX};
            }
        }
        for (; !m_newest.empty(); m_newest.pop()) {
            std::int64_t& from = m_ranges[m_newest.top().range].offsets.from;
            from = std::min(from, m_newest.top().offset);
        }
    }

private:
    struct Mark {
        std::int64_t timestamp = 0;
        size_t range = 0;
        std::int64_t offset = 0;
        int batchIndex = 0;

        auto operator<=>(const Mark&) const = default;
    };

    struct Tail {
        /// Everything from this offset on has been looked at.
        std::int64_t seenFrom = 0;
        std::int64_t window = 0;
        /// The record at the lowest offset seen. Absent if the last window did not begin with a record in range.
        std::optional<Mark> earliest;
        /// The start of the earliest window that could not be read whole.
        std::optional<std::int64_t> faultFrom;
    };

    [[nodiscard]] bool full() const { return std::ssize(m_newest) == m_count; }
    [[nodiscard]] bool hasUnread(size_t index) const
    {
        return !m_ranges[index].searchError && m_tails[index].seenFrom > m_ranges[index].offsets.from;
    }

    RecordReader& m_reader;
    std::vector<PlannedRange>& m_ranges;
    std::int64_t m_count;
    const std::stop_token& m_stop;
    std::vector<Tail> m_tails;
    /// The newest records so far, with the oldest of them on top.
    std::priority_queue<Mark, std::vector<Mark>, std::greater<>> m_newest;
};

} // namespace

int keepNewest(RecordReader& reader, std::vector<PlannedRange>& ranges, std::int64_t count,
               const OffsetsByTime& offsetsByTime, const std::stop_token& stop)
{
    if (ranges.empty() || count < 1) {
        return 0;
    }
    NewestSearch search(reader, ranges, count, offsetsByTime ? count * 3 / 2 / std::ssize(ranges) + 4 : 2, stop);
    search.readBackwards();
    auto hidden = offsetsByTime ? search.hiddenNewer(offsetsByTime) : std::map<size_t, std::int64_t>();
    if (!hidden.empty()) {
        search.read(hidden);
        hidden = search.hiddenNewer(offsetsByTime);
    }
    search.narrowRanges();
    return static_cast<int>(hidden.size());
}

} // namespace topicscope
