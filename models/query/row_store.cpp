#include "models/query/row_store.h"

namespace topicscope::sql {
namespace {

bool isEquality(const Condition& condition)
{
    return condition.test == SQLITE_INDEX_CONSTRAINT_EQ && !condition.isList;
}

QString termOf(int column, ColumnSet byNumber)
{
    return hasColumn(byNumber, column) ? "CAST(" + Columns::name(column) + " AS NUMERIC)" : Columns::name(column);
}

QString indexText(const TablePlan& plan, ColumnSet byNumber)
{
    std::vector<Condition> conditions = plan.conditions;
    std::erase_if(conditions, [](const Condition& condition) { return condition.isList; });
    std::ranges::stable_partition(conditions, isEquality);
    QStringList terms;
    for (const Condition& condition : conditions) {
        terms.append(termOf(condition.column, byNumber));
    }
    terms.removeDuplicates();
    return terms.isEmpty() ? QString()
                           : QString("CREATE INDEX IF NOT EXISTS %1 ON rows (%2)")
                                 .arg(quotedName(terms.join(' ')), terms.join(','));
}

} // namespace

RowStore::RowStore(Connection connection, const Columns& columns, ColumnSet used)
    : m_connection(std::move(connection)), m_columns(columns), m_used(used)
{
}

Result<std::unique_ptr<RowStore>> RowStore::fill(RowStream& stream, const Columns& columns, ColumnSet used,
                                                 Heartbeat& heartbeat)
{
    return openScratchDatabase(heartbeat).and_then([&](Connection connection) {
        std::unique_ptr<RowStore> store(new RowStore(std::move(connection), columns, used));
        return store->insert(stream, heartbeat).map([&] { return std::move(store); });
    });
}

Result<> RowStore::insert(RowStream& stream, const Heartbeat& heartbeat)
{
    // The transaction is never committed, which spares writes, and lookups their locks.
    // A table needs a column, even for a statement that uses none.
    QStringList definitions{"unused"};
    std::vector<int> stored;
    for (int column = 0; column < m_columns.count(); ++column) {
        if (hasColumn(m_used, column)) {
            definitions.append(Columns::name(column) + ' ' + m_columns.type(column));
            stored.push_back(column);
        }
    }
    sqlite3* connection = m_connection.get();
    const auto statement =
        execute(connection,
                QString("PRAGMA cache_size = -16000; BEGIN; CREATE TABLE rows (%1)").arg(definitions.join(',')))
            .and_then([&] {
                return prepare(connection,
                               "INSERT INTO rows VALUES (NULL" + QString(",?").repeated(std::ssize(stored)) + ')');
            });
    if (!statement) {
        return Failure(statement.error());
    }
    Result<bool> more = stream.advance(heartbeat);
    for (; more && *more; more = stream.advance(heartbeat)) {
        int parameter = 0;
        for (const int column : stored) {
            const Datum datum = stream.at(column);
            datum.bindTo(statement->get(), ++parameter);
            m_withNumbers |= ColumnSet{datum.type == SQLITE_INTEGER || datum.type == SQLITE_FLOAT} << column;
            m_withTexts |= ColumnSet{datum.type == SQLITE_TEXT} << column;
        }
        if (sqlite3_step(statement->get()) != SQLITE_DONE) {
            return failureOf(connection);
        }
        sqlite3_reset(statement->get());
    }
    return more.map([](bool) {});
}

QString RowStore::lookupText(const TablePlan& plan, ColumnSet byNumber) const
{
    static const QMap<int, QString> signs{{SQLITE_INDEX_CONSTRAINT_EQ, "="},
                                          {SQLITE_INDEX_CONSTRAINT_GT, ">"},
                                          {SQLITE_INDEX_CONSTRAINT_GE, ">="},
                                          {SQLITE_INDEX_CONSTRAINT_LT, "<"},
                                          {SQLITE_INDEX_CONSTRAINT_LE, "<="}};
    QString text = "SELECT ";
    for (int column = 0; column < m_columns.count(); ++column) {
        text += (hasColumn(plan.used, column) ? Columns::name(column) : "NULL") + ',';
    }
    text += "rowid FROM rows WHERE 1";
    int parameter = 0;
    for (const Condition& condition : plan.conditions) {
        const QString value = QString("?%1").arg(++parameter);
        // No range of numbers is sure to take in the texts that may pass.
        const bool usable = isEquality(condition) || (!condition.isList && !hasColumn(byNumber, condition.column));
        text += !usable ? "" : " AND " + termOf(condition.column, byNumber) + signs[condition.test] + value;
    }
    QStringList order;
    std::ranges::transform(plan.order, std::back_inserter(order), Columns::name);
    return order.isEmpty() ? text : text + " ORDER BY " + order.join(',');
}

void RowStore::checkLookup(const TablePlan& plan, sqlite3_value** values)
{
    for (size_t i = 0; i < plan.conditions.size(); ++i) {
        const int column = plan.conditions[i].column;
        const int type = sqlite3_value_type(values[i]);
        const ColumnSet alike = type == SQLITE_TEXT ? m_withTexts : m_withNumbers;
        if (type <= SQLITE_TEXT && hasColumn((m_withTexts | m_withNumbers) & ~alike & ~m_mismatched, column) &&
            !m_columns.isInteger(column)) {
            m_mismatched |= ColumnSet{1} << column;
            m_notes.append(QString("A join compares numbers with text in %1, and 7 need not equal '7'. If rows are "
                                   "missing, write cast(… as text) around the number.")
                               .arg(m_columns.description(column)));
        }
    }
}

Result<RowStore::Lookup> RowStore::lookUp(const TablePlan& plan, sqlite3_value** values)
{
    checkLookup(plan, values);
    // Whether 7 equals '07' depends on where the 7 comes from, which only SQLite knows. So the lookup brings both.
    ColumnSet byNumber = 0;
    for (size_t i = 0; i < plan.conditions.size(); ++i) {
        byNumber |= ColumnSet{sqlite3_value_type(values[i]) < SQLITE_TEXT} << plan.conditions[i].column & m_withTexts;
    }
    const LookupKind kind{&plan, byNumber};
    auto idle = m_idle.extract(kind);
    auto statement = idle ? Result<Statement>(std::move(idle.mapped()))
                          : execute(m_connection.get(), indexText(plan, byNumber)).and_then([&] {
                                return prepare(m_connection.get(), lookupText(plan, byNumber));
                            });
    for (size_t i = 0; statement && i < plan.conditions.size(); ++i) {
        if (!plan.conditions[i].isList) {
            sqlite3_bind_value(statement->get(), static_cast<int>(i + 1), values[i]);
        }
    }
    return std::move(statement).map([&](Statement bound) { return Lookup{kind, std::move(bound)}; });
}

void RowStore::giveBack(Lookup lookup)
{
    sqlite3_reset(lookup.rows.get());
    m_idle.emplace(lookup.kind, std::move(lookup.rows));
}

} // namespace topicscope::sql
