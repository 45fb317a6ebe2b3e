#pragma once

#include "models/messages/scan_request.h"
#include "models/query/columns.h"

#include <set>

namespace topicscope::sql {

/// A condition of the statement on one column.
struct Condition {
    int column = 0;
    /// One of SQLITE_INDEX_CONSTRAINT_EQ, GT, GE, LT and LE.
    int test = 0;
    /// Whether its value is the list of an IN.
    bool isList = false;

    bool operator==(const Condition&) const = default;
};

/// The part of a topic that can meet some conditions. SQLite still tests each row, so it may be wider than they are.
class ReadBounds {
public:
    /// Ignores a condition on a column that cannot narrow a read.
    void narrow(const Condition& condition, sqlite3_value* value);
    /// Takes in all that the other bounds do.
    void widen(const ReadBounds& other);
    /// Returns false if no record of the topic lies within the bounds.
    bool applyTo(ScanRequest& request, int partitionCount) const;

    bool operator==(const ReadBounds&) const = default;

private:
    /// Both ends are included.
    struct Interval {
        std::int64_t least = INT64_MIN;
        std::int64_t most = INT64_MAX;

        bool operator==(const Interval&) const = default;
    };

    static Interval intervalOf(int test, sqlite3_value* value);

    /// Indexed by column.
    std::array<Interval, KeyColumn> m_intervals;
    std::optional<std::set<std::int64_t>> m_listedPartitions;
};

} // namespace topicscope::sql
