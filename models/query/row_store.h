#pragma once

#include "models/query/read_bounds.h"
#include "models/query/row_stream.h"

#include <map>

namespace topicscope::sql {

/// How a statement goes through a topic at one place.
struct TablePlan {
    size_t table = 0;
    ColumnSet used = 0;
    /// Those whose values SQLite hands over when the pass begins, in that order.
    std::vector<Condition> conditions;
    /// From the conditions whose values are written in the statement.
    ReadBounds literalBounds;
    /// If there are any, the rows must come in ascending order of these columns, which are all that are used.
    std::vector<int> order;

    bool operator==(const TablePlan&) const = default;
};

/// The rows of a topic that a statement passes more than once, as a join does. They are kept in a database of their
/// own, with an index for each plan, so that the topic is read once and no lookup passes all rows.
class RowStore {
public:
    /// A plan, and those of its columns with texts in which a number is looked up.
    using LookupKind = std::pair<const TablePlan*, ColumnSet>;

    struct Lookup {
        LookupKind kind;
        /// Includes all rows that meet the plan's conditions. Its columns are the table's, then the rowid.
        Statement rows;
    };

    /// Takes all of the stream's rows. Blocks.
    static Result<std::unique_ptr<RowStore>> fill(RowStream& stream, const Columns& columns, ColumnSet used,
                                                  Heartbeat& heartbeat);

    /// The first lookup of a kind builds its index.
    Result<Lookup> lookUp(const TablePlan& plan, sqlite3_value** values);
    /// Keeps the statement for the next lookup of its kind.
    void giveBack(Lookup lookup);
    /// What the lookups so far suggest is wrong with the query.
    [[nodiscard]] const QStringList& notes() const { return m_notes; }

private:
    RowStore(Connection connection, const Columns& columns, ColumnSet used);

    Result<> insert(RowStream& stream, const Heartbeat& heartbeat);
    [[nodiscard]] QString lookupText(const TablePlan& plan, ColumnSet byNumber) const;
    void checkLookup(const TablePlan& plan, sqlite3_value** values);

    Connection m_connection;
    const Columns& m_columns;
    ColumnSet m_used;
    /// The columns that hold a number, and those that hold a text, in any row.
    ColumnSet m_withNumbers = 0;
    ColumnSet m_withTexts = 0;
    ColumnSet m_mismatched = 0;
    std::multimap<LookupKind, Statement> m_idle;
    QStringList m_notes;
};

} // namespace topicscope::sql
