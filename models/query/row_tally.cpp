#include "models/query/row_tally.h"

#include <unordered_map>

namespace topicscope::sql {
namespace {

/// Past this, the counts so far go to the database, and counting starts again.
constexpr size_t mostTalliedBytes = 16 << 20;
constexpr size_t bytesPerTally = 150;

/// Distinct rows, each with its count.
class Tallies {
public:
    void add(const RowStream& stream, const std::vector<int>& columns)
    {
        m_identity.clear();
        for (const int column : columns) {
            const Datum datum = stream.at(column);
            const bool isNumber = datum.type == SQLITE_INTEGER || datum.type == SQLITE_FLOAT;
            // A stream's `whole` holds the bits of either kind of number.
            const std::int64_t numberOrSize = isNumber ? datum.whole : std::ssize(datum.bytes);
            m_identity.append(1, static_cast<char>(datum.type))
                .append(reinterpret_cast<const char*>(&numberOrSize), sizeof numberOrSize)
                .append(datum.bytes);
        }
        const auto [found, isNew] = m_positions.try_emplace(m_identity, m_counts.size());
        if (isNew) {
            std::ranges::for_each(columns, [&](int column) { m_rows.add(stream.at(column)); });
            m_counts.push_back(0);
        }
        ++m_counts[found->second];
    }

    [[nodiscard]] bool full() const { return 2 * m_rows.bytes() + bytesPerTally * m_counts.size() > mostTalliedBytes; }

    /// The statement takes the columns, and then the count.
    [[nodiscard]] Result<> insertInto(sqlite3_stmt* insertion) const
    {
        const int width = sqlite3_bind_parameter_count(insertion) - 1;
        size_t cell = 0;
        for (const std::int64_t count : m_counts) {
            for (int parameter = 1; parameter <= width; ++parameter) {
                m_rows.cell(cell++).bindTo(insertion, parameter);
            }
            Datum::ofNumber(count).bindTo(insertion, width + 1);
            if (sqlite3_step(insertion) != SQLITE_DONE) {
                return failureOf(sqlite3_db_handle(insertion));
            }
            sqlite3_reset(insertion);
        }
        return {};
    }

private:
    std::string m_identity;
    std::unordered_map<std::string, size_t> m_positions;
    RowBatch m_rows;
    std::vector<std::int64_t> m_counts;
};

} // namespace

Result<std::unique_ptr<RowTally>> RowTally::of(RowStream& stream, const std::vector<int>& order, Heartbeat& heartbeat)
{
    QStringList names;
    for (size_t place = 0; place < order.size(); ++place) {
        names.append(QString("c%1").arg(place));
    }
    return openScratchDatabase(heartbeat).and_then([&](Connection opened) {
        sqlite3* connection = opened.get();
        std::unique_ptr<RowTally> tally(new RowTally(std::move(opened), order));
        return execute(connection, "BEGIN; CREATE TABLE tallies (" + names.join(',') + ", repeats)")
            .and_then([&] {
                return prepare(connection,
                               "INSERT INTO tallies VALUES (?" + QString(",?").repeated(names.size()) + ')');
            })
            .and_then([&](const Statement& insertion) { return tally->count(stream, insertion.get(), heartbeat); })
            .and_then([&] { return prepare(connection, "SELECT * FROM tallies ORDER BY " + names.join(',')); })
            .map([&](Statement rows) {
                tally->m_rows = std::move(rows);
                return std::move(tally);
            });
    });
}

Result<> RowTally::count(RowStream& stream, sqlite3_stmt* insertion, const Heartbeat& heartbeat) const
{
    Tallies tallies;
    Result<bool> more = stream.advance(heartbeat);
    for (; more && *more; more = stream.advance(heartbeat)) {
        tallies.add(stream, m_order);
        if (auto inserted = tallies.full() ? std::exchange(tallies, {}).insertInto(insertion) : Result<>(); !inserted) {
            return inserted;
        }
    }
    return more.and_then([&](bool) { return tallies.insertInto(insertion); });
}

Result<bool> RowTally::advance()
{
    if (--m_repeatsLeft > 0) {
        return true;
    }
    const int code = sqlite3_step(m_rows.get());
    if (code != SQLITE_ROW && code != SQLITE_DONE) {
        return failureOf(m_connection.get());
    }
    m_repeatsLeft = sqlite3_column_int64(m_rows.get(), static_cast<int>(m_order.size()));
    return code == SQLITE_ROW;
}

void RowTally::giveAsResult(int column, sqlite3_context* context) const
{
    const auto place = std::ranges::find(m_order, column) - m_order.begin();
    sqlite3_result_value(context, sqlite3_column_value(m_rows.get(), static_cast<int>(place)));
}

} // namespace topicscope::sql
