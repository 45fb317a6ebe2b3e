#pragma once

#include "models/query/row_store.h"
#include "models/query/row_tally.h"

#include <list>

namespace topicscope::sql {

/// One pass through a table: a stream, a lookup in a store, or a tally. None of them, if no record can match.
struct Pass {
    RowStream* stream = nullptr;
    RowStore* store = nullptr;
    RowStore::Lookup lookup;
    std::unique_ptr<RowTally> tally;
};

/// The topics of one statement, and how each is read. A topic that the statement passes once is streamed. Any other is
/// read once into a RowStore.
class TopicTables {
public:
    /// All arguments must outlive it.
    TopicTables(Cluster& cluster, const QueryRequest& request, const Columns& columns, Heartbeat& heartbeat);

    /// Returns the table's number. Two names for one topic share a table.
    size_t add(const Topic& topic);
    [[nodiscard]] const Columns& columns() const { return m_columns; }
    [[nodiscard]] const Heartbeat& heartbeat() const { return m_heartbeat; }

    /// Returns the plan's number, which is the same for equal plans.
    int offer(const TablePlan& plan);
    /// Call for each plan that the statement ended up with, before it runs. Returns whether the plan looks rows up.
    bool choose(int plan, bool runsOnce);
    /// `values` are those of the plan's conditions. Blocks.
    Result<Pass> begin(int plan, sqlite3_value** values);

    /// Keeps the first cause, since SQLite carries no more than a text.
    void noteFailure(const Error& error) { m_failure = m_failure.value_or(error); }
    [[nodiscard]] const std::optional<Error>& failure() const { return m_failure; }
    void account(QueryStatus& status) const;

private:
    struct Table {
        Topic topic;
        /// The chosen plans, once for each place in the statement.
        std::vector<int> plans;
        bool runsOnce = true;
        bool streamed = false;
        /// Null if no record can match. Absent until it is needed.
        std::optional<std::unique_ptr<RowStore>> store;
    };

    /// Null if no record lies within the bounds.
    RowStream* read(const Table& table, const ReadBounds& bounds, ColumnSet used);
    Result<> fillStore(Table& table);

    Cluster& m_cluster;
    const QueryRequest& m_request;
    const Columns& m_columns;
    Heartbeat& m_heartbeat;
    std::deque<TablePlan> m_plans;
    std::vector<Table> m_tables;
    std::list<RowStream> m_streams;
    std::optional<Error> m_failure;
};

} // namespace topicscope::sql
