#pragma once

#include "models/query/row_stream.h"

namespace topicscope::sql {

/// A stream's rows in the order of some columns, for a statement that groups by all the columns that it uses. Equal
/// rows are counted as they arrive, which is much quicker than having SQLite sort them all.
class RowTally {
public:
    /// Takes all of the stream's rows, and stands before the first. Blocks.
    static Result<std::unique_ptr<RowTally>> of(RowStream& stream, const std::vector<int>& order, Heartbeat& heartbeat);

    /// Moves to the next row, and returns false at the end.
    Result<bool> advance();
    /// The column must be one of those in the order.
    void giveAsResult(int column, sqlite3_context* context) const;

private:
    RowTally(Connection connection, std::vector<int> order)
        : m_connection(std::move(connection)), m_order(std::move(order))
    {
    }

    Result<> count(RowStream& stream, sqlite3_stmt* insertion, const Heartbeat& heartbeat) const;

    Connection m_connection;
    std::vector<int> m_order;
    /// Gives the columns, and then how often the row occurs.
    Statement m_rows;
    std::int64_t m_repeatsLeft = 0;
};

} // namespace topicscope::sql
