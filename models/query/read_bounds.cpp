#include "models/query/read_bounds.h"

namespace topicscope::sql {

ReadBounds::Interval ReadBounds::intervalOf(int test, sqlite3_value* value)
{
    // The test of a value's type converts it, which must not happen to SQLite's own.
    const Owned<sqlite3_value, sqlite3_value_free> copy(sqlite3_value_dup(value));
    const int type = copy ? sqlite3_value_numeric_type(copy.get()) : SQLITE_NULL;
    constexpr double safelyWhole = 1e18;
    const double real = copy ? sqlite3_value_double(copy.get()) : 0;
    if ((type != SQLITE_INTEGER && type != SQLITE_FLOAT) || std::abs(real) > safelyWhole) {
        return {};
    }
    const bool whole = type == SQLITE_INTEGER;
    const std::int64_t below = whole ? sqlite3_value_int64(copy.get()) : std::llround(std::floor(real));
    const std::int64_t above = whole ? below : std::llround(std::ceil(real));
    switch (test) {
    case SQLITE_INDEX_CONSTRAINT_GT:
        return {.least = below + 1};
    case SQLITE_INDEX_CONSTRAINT_GE:
        return {.least = above};
    case SQLITE_INDEX_CONSTRAINT_LT:
        return {.most = above - 1};
    case SQLITE_INDEX_CONSTRAINT_LE:
        return {.most = below};
    default:
        return {below, above};
    }
}

void ReadBounds::narrow(const Condition& condition, sqlite3_value* value)
{
    if (condition.column >= KeyColumn) {
        return;
    }
    Interval allowed = condition.isList ? Interval{INT64_MAX, INT64_MIN} : intervalOf(condition.test, value);
    if (condition.isList) {
        std::set<std::int64_t> listed;
        sqlite3_value* item = nullptr;
        int code = sqlite3_vtab_in_first(value, &item);
        for (; code == SQLITE_OK && item; code = sqlite3_vtab_in_next(value, &item)) {
            const Interval one = intervalOf(condition.test, item);
            allowed = {std::min(allowed.least, one.least), std::max(allowed.most, one.most)};
            if (condition.column == PartitionColumn) {
                listed.insert(one.least);
            }
        }
        if (code != SQLITE_OK && code != SQLITE_DONE) {
            return;
        }
        m_listedPartitions = condition.column == PartitionColumn ? listed : m_listedPartitions;
    }
    Interval& kept = m_intervals.at(condition.column);
    kept = {std::max(kept.least, allowed.least), std::min(kept.most, allowed.most)};
}

void ReadBounds::widen(const ReadBounds& other)
{
    for (size_t column = 0; column < m_intervals.size(); ++column) {
        m_intervals[column] = {std::min(m_intervals[column].least, other.m_intervals[column].least),
                               std::max(m_intervals[column].most, other.m_intervals[column].most)};
    }
    m_listedPartitions.reset();
}

bool ReadBounds::applyTo(ScanRequest& request, int partitionCount) const
{
    const auto& [partitions, offsets, times] = m_intervals;
    if (partitions != Interval() || m_listedPartitions) {
        for (int partition = 0; partition < partitionCount; ++partition) {
            if (partition >= partitions.least && partition <= partitions.most &&
                (!m_listedPartitions || m_listedPartitions->contains(partition))) {
                request.partitions.append(partition);
            }
        }
        if (request.partitions.isEmpty()) {
            return false;
        }
    }
    request.fromOffset = std::max<std::int64_t>(offsets.least, 0);
    request.untilOffset = offsets.most == INT64_MAX ? OffsetRange::endless : offsets.most + 1;
    if (times.least > 0) {
        request.start = {ScanStart::Kind::Time, times.least};
    }
    if (times.most < INT64_MAX) {
        request.untilMs = times.most + 1;
    }
    return request.fromOffset < request.untilOffset && std::max<std::int64_t>(times.least, 0) <= times.most;
}

} // namespace topicscope::sql
