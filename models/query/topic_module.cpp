#include "models/query/topic_module.h"

#include <QRegularExpression>

namespace topicscope::sql {
namespace {

struct VirtualTable : sqlite3_vtab {
    TopicTables* tables = nullptr;
    size_t number = 0;
};

struct Cursor : sqlite3_vtab_cursor {
    TopicTables* tables = nullptr;
    Pass pass;
    bool atEnd = true;
    std::int64_t rowsPassed = 0;

    void endPass()
    {
        if (pass.stream) {
            pass.stream->close();
        } else if (pass.store) {
            pass.store->giveBack(std::move(pass.lookup));
        }
        pass = {};
    }

    [[nodiscard]] int failWith(const Error& error) const
    {
        tables->noteFailure(error);
        return SQLITE_ERROR;
    }
};

Cursor& cursorOf(sqlite3_vtab_cursor* cursor)
{
    return *static_cast<Cursor*>(cursor);
}

int connectTable(sqlite3* connection, void* given, int /*count*/, const char* const* arguments, sqlite3_vtab** made,
                 char** /*error*/)
{
    auto* tables = static_cast<TopicTables*>(given);
    QStringList definitions;
    for (int column = 0; column < tables->columns().count(); ++column) {
        // Without a type SQLite takes HIDDEN for one, and would compare '007' as a number.
        const QString type = tables->columns().type(column);
        definitions.append(Columns::name(column) + ' ' + (type.isEmpty() ? "BLOB" : type) +
                           (column >= SizeColumn ? " HIDDEN" : ""));
    }
    const int code = sqlite3_declare_vtab(connection, qUtf8Printable("CREATE TABLE x (" + definitions.join(',') + ')'));
    if (code == SQLITE_OK) {
        // The module's own arguments follow its name, the database's and the table's.
        *made = new VirtualTable{{}, tables, QByteArray(arguments[3]).toULongLong()};
    }
    return code;
}

/// Only these can narrow a read, or be looked up with the meaning that SQLite gives them.
bool isUsable(sqlite3_index_info* info, int index, const Condition& condition, const Columns& columns)
{
    const int test = condition.test;
    const bool range = test == SQLITE_INDEX_CONSTRAINT_GT || test == SQLITE_INDEX_CONSTRAINT_GE ||
                       test == SQLITE_INDEX_CONSTRAINT_LT || test == SQLITE_INDEX_CONSTRAINT_LE;
    if (info->aConstraint[index].usable == 0 || (!range && test != SQLITE_INDEX_CONSTRAINT_EQ) ||
        condition.column < 0) {
        return false;
    }
    if (condition.isList) {
        return condition.column < KeyColumn;
    }
    return columns.isInteger(condition.column) || ((!range || columns.type(condition.column).isEmpty()) &&
                                                   qstricmp(sqlite3_vtab_collation(info, index), "BINARY") == 0);
}

/// The columns that the statement groups or sorts by, if it uses no others. Otherwise none.
std::vector<int> groupingOf(sqlite3_index_info* info)
{
    std::vector<int> columns;
    ColumnSet grouped = 0;
    for (const auto& term : std::span(info->aOrderBy, info->nOrderBy)) {
        if (term.iColumn < 0 || term.desc != 0) {
            return {};
        }
        columns.push_back(term.iColumn);
        grouped |= ColumnSet{1} << term.iColumn;
    }
    // From 2 on it is a DISTINCT, whose first rows need not wait for the end of the read.
    return grouped == info->colUsed && sqlite3_vtab_distinct(info) < 2 ? columns : std::vector<int>();
}

int planPass(sqlite3_vtab* given, sqlite3_index_info* info)
{
    const auto& table = *static_cast<VirtualTable*>(given);
    TablePlan plan{table.number, info->colUsed};
    // The sizes are guesses. They only have to make a join look its rows up.
    double rows = 1e6;
    for (int i = 0; i < info->nConstraint; ++i) {
        const Condition condition{info->aConstraint[i].iColumn, info->aConstraint[i].op,
                                  sqlite3_vtab_in(info, i, -1) != 0};
        if (!isUsable(info, i, condition, table.tables->columns())) {
            continue;
        }
        sqlite3_value* literal = nullptr;
        if (condition.isList) {
            sqlite3_vtab_in(info, i, 1);
            rows /= 2;
        } else if (sqlite3_vtab_rhs_value(info, i, &literal) == SQLITE_OK) {
            plan.literalBounds.narrow(condition, literal);
            rows /= 2;
            if (condition.column >= KeyColumn) {
                continue;
            }
        } else {
            rows /= condition.test == SQLITE_INDEX_CONSTRAINT_EQ && condition.column != PartitionColumn ? 1e5 : 10;
        }
        plan.conditions.push_back(condition);
        info->aConstraintUsage[i].argvIndex = static_cast<int>(plan.conditions.size());
    }
    plan.order = groupingOf(info);
    info->orderByConsumed = plan.order.empty() ? 0 : 1;
    info->idxNum = table.tables->offer(plan);
    info->idxStr = sqlite3_mprintf("topic-plan-%d", info->idxNum);
    info->needToFreeIdxStr = 1;
    info->estimatedRows = std::llround(rows) + 1;
    info->estimatedCost = rows + 1;
    return SQLITE_OK;
}

int nextRow(sqlite3_vtab_cursor* given)
{
    Cursor& cursor = cursorOf(given);
    ++cursor.rowsPassed;
    if (const Pass& pass = cursor.pass; pass.stream || pass.tally) {
        const auto more = pass.tally ? pass.tally->advance() : pass.stream->advance(cursor.tables->heartbeat());
        cursor.atEnd = !more.value_or(false);
        return more ? SQLITE_OK : cursor.failWith(more.error());
    }
    sqlite3_stmt* lookup = cursor.pass.lookup.rows.get();
    const int code = lookup ? sqlite3_step(lookup) : SQLITE_DONE;
    cursor.atEnd = code != SQLITE_ROW;
    return code == SQLITE_ROW || code == SQLITE_DONE ? SQLITE_OK
                                                     : cursor.failWith(failureOf(sqlite3_db_handle(lookup)).value());
}

int beginPass(sqlite3_vtab_cursor* given, int plan, const char* /*planText*/, int /*count*/, sqlite3_value** values)
{
    Cursor& cursor = cursorOf(given);
    cursor.endPass();
    auto pass = cursor.tables->begin(plan, values);
    if (!pass) {
        return cursor.failWith(pass.error());
    }
    cursor.pass = std::move(*pass);
    cursor.rowsPassed = 0;
    return nextRow(given);
}

int giveColumn(sqlite3_vtab_cursor* given, sqlite3_context* context, int column)
{
    if (const Pass& pass = cursorOf(given).pass; pass.stream) {
        pass.stream->at(column).giveAsResult(context);
    } else if (pass.tally) {
        pass.tally->giveAsResult(column, context);
    } else {
        sqlite3_result_value(context, sqlite3_column_value(pass.lookup.rows.get(), column));
    }
    return SQLITE_OK;
}

int giveRowId(sqlite3_vtab_cursor* given, sqlite3_int64* id)
{
    const Cursor& cursor = cursorOf(given);
    *id = cursor.pass.store ? sqlite3_column_int64(cursor.pass.lookup.rows.get(), cursor.tables->columns().count())
                            : cursor.rowsPassed;
    return SQLITE_OK;
}

int dropTable(sqlite3_vtab* table)
{
    delete static_cast<VirtualTable*>(table);
    return SQLITE_OK;
}

constexpr sqlite3_module topicModule{
    // A function of its own, or SQLite would also offer the module itself as a table.
    .xCreate = [](sqlite3* connection, void* tables, int count, const char* const* arguments, sqlite3_vtab** made,
                  char** error) { return connectTable(connection, tables, count, arguments, made, error); },
    .xConnect = connectTable,
    .xBestIndex = planPass,
    .xDisconnect = dropTable,
    .xDestroy = dropTable,
    .xOpen =
        [](sqlite3_vtab* table, sqlite3_vtab_cursor** made) {
            *made = new Cursor{{}, static_cast<VirtualTable*>(table)->tables};
            return SQLITE_OK;
        },
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
            cursorOf(cursor).endPass();
            delete &cursorOf(cursor);
            return SQLITE_OK;
        },
    .xFilter = beginPass,
    .xNext = nextRow,
    .xEof = [](sqlite3_vtab_cursor* cursor) { return cursorOf(cursor).atEnd ? 1 : 0; },
    .xColumn = giveColumn,
    .xRowid = giveRowId};

} // namespace

void addTopicModule(sqlite3* connection, TopicTables& tables)
{
    sqlite3_create_module(connection, "topic", &topicModule, &tables);
}

Result<> createTopicTable(sqlite3* connection, const QString& name, size_t table)
{
    return execute(connection,
                   QString("CREATE VIRTUAL TABLE %1 USING topic(%2)").arg(quotedName(name), QString::number(table)));
}

Result<bool> choosePlans(sqlite3* connection, const QString& statement, TopicTables& tables)
{
    static const QRegularExpression loop("^(?:SCAN|SEARCH|MULTI-INDEX)");
    static const QRegularExpression repeating("^(?:CORRELATED|RECURSIVE STEP|MULTI-INDEX|RIGHT-JOIN)");
    static const QRegularExpression plan(R"(.*:topic-plan-(\d+))");
    return prepare(connection, "EXPLAIN QUERY PLAN " + statement).map([&](const Statement& steps) {
        QSet<int> repeated;
        QSet<int> withLoop;
        bool rescans = false;
        while (sqlite3_step(steps.get()) == SQLITE_ROW) {
            const int parent = sqlite3_column_int(steps.get(), 1);
            const QString text = toText(bytesOf(sqlite3_column_value(steps.get(), 3)));
            // Of the loops under one parent, each runs inside those before it.
            const bool once = !repeated.contains(parent) && !withLoop.contains(parent);
            if (const auto found = plan.match(text); found.hasMatch()) {
                const bool looksUp = tables.choose(found.captured(1).toInt(), once);
                rescans |= !once && !looksUp;
            } else {
                rescans |= !once && text.startsWith("SCAN") && !text.contains("VIRTUAL TABLE");
            }
            if (repeated.contains(parent) || text.contains(repeating)) {
                repeated.insert(sqlite3_column_int(steps.get(), 0));
            }
            if (text.contains(loop)) {
                withLoop.insert(parent);
            }
        }
        return rescans;
    });
}

} // namespace topicscope::sql
