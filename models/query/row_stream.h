#pragma once

#include "models/query/row_maker.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace topicscope::sql {

/// One scan, on a thread of its own, as rows that SQLite's thread takes one by one. The scan waits while they pile up.
class RowStream {
public:
    /// Starts the scan. The cluster, the columns and the masks must outlive the stream.
    RowStream(Cluster& cluster, ScanRequest request, const Columns& columns, ColumnSet used, const Masks& masks);

    /// Moves to the next row, and returns false at the end. Blocks.
    Result<bool> advance(const Heartbeat& heartbeat);
    /// NULL for a column that is not among the used ones. Valid until `advance`.
    [[nodiscard]] Datum at(int column) const;
    /// Ends the scan, and waits for that.
    void close();
    [[nodiscard]] TopicRead account() const;

private:
    void run(Cluster& cluster, const ScanRequest& request, const std::stop_token& stop);
    void handOver(const std::stop_token& stop);

    // Only the scan uses these.
    RowMaker m_maker;
    RowBatch m_filling;

    mutable std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<RowBatch> m_ready;
    TopicRead m_read;
    std::optional<Result<>> m_outcome;

    // Only SQLite's thread uses these.
    alignas(64) RowBatch m_current;
    size_t m_row = 0;
    size_t m_width;
    /// Each column's place in a row. Negative if it is not used.
    std::vector<int> m_places;
    bool m_drained = false;

    std::jthread m_thread;
};

} // namespace topicscope::sql
