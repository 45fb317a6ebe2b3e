#include "models/query/query.h"

#include "models/query/compiler.h"

namespace topicscope {
namespace {

SqlRow sqlRowOf(sqlite3_stmt* statement)
{
    SqlRow row(sqlite3_column_count(statement));
    for (int column = 0; SqlValue& cell : row) {
        sqlite3_value* value = sqlite3_column_value(statement, column++);
        const int type = sqlite3_value_type(value);
        if (type == SQLITE_INTEGER) {
            cell = std::int64_t{sqlite3_value_int64(value)};
        } else if (type == SQLITE_FLOAT) {
            cell = sqlite3_value_double(value);
        } else if (type == SQLITE_TEXT && isUtf8(sql::bytesOf(value))) {
            cell = std::string(sql::bytesOf(value));
        } else if (type != SQLITE_NULL) {
            cell = SqlBlob{std::string(sql::bytesOf(value))};
        }
    }
    return row;
}

class QueryRun {
public:
    QueryRun(Cluster& cluster, const QueryRequest& request, const QuerySink& sink, std::stop_token stop)
        : m_cluster(cluster), m_request(request), m_sink(sink), m_stop(std::move(stop)),
          m_basis{Clock::epochMs(), request.zone}, m_tables(cluster, request, m_columns, m_heartbeat)
    {
    }

    Result<QueryStatus> run(sql::Tokens tokens)
    {
        const auto metadata = m_cluster.metadata(Cluster::Detail::None, m_stop);
        const auto connection = sql::openScratchDatabase(m_heartbeat);
        if (const auto error = firstError(metadata, connection)) {
            return Failure(*error);
        }
        sql::addFunctions(connection->get(), m_basis);
        sql::Compiler compiler(connection->get(), m_columns, m_tables);
        // The statement ends with this call, and with it every read.
        const auto state =
            compiler.compile(std::move(tokens), m_cluster, *metadata, m_basis).and_then([this](sql::Compiled compiled) {
                return step(std::move(compiled));
            });
        if (!state && !m_stop.stop_requested()) {
            return Failure(m_tables.failure().value_or(state.error()));
        }
        return status(state.value_or(QueryStatus::State::Stopped));
    }

private:
    Result<QueryStatus::State> step(sql::Compiled compiled)
    {
        const sql::Statement statement = std::move(compiled.statement);
        m_hints = compiled.hints;
        m_comparesAllPairs = compiled.comparesAllPairs;
        m_sink.columns(compiled.columnNames);
        int code = SQLITE_ROW;
        while ((code = sqlite3_step(statement.get())) == SQLITE_ROW) {
            const auto wanted = m_sink.row(sqlRowOf(statement.get()));
            if (!wanted || !*wanted) {
                return wanted.map([](bool) { return QueryStatus::State::SinkFull; });
            }
            ++m_rows;
        }
        if (code == SQLITE_DONE) {
            return QueryStatus::State::Finished;
        }
        Failure failure = sql::failureOf(sqlite3_db_handle(statement.get()));
        if (failure.value().detail == "malformed JSON") {
            failure.value().advice = "A record is not JSON. Write json_each(value -> 'items'), which skips such "
                                     "records, or test json_valid(value) first.";
        }
        return failure;
    }

    bool beat()
    {
        if (sqlite3_memory_used() > limits::sqlMemory) {
            m_tables.noteFailure(sql::outOfMemory().value());
            return false;
        }
        if (const auto now = Clock::now(); now - m_reported >= std::chrono::milliseconds(100)) {
            m_reported = now;
            m_sink.progress(status(QueryStatus::State::Running));
        }
        return !m_stop.stop_requested();
    }

    [[nodiscard]] QueryStatus status(QueryStatus::State state) const
    {
        QueryStatus status{state, m_rows, toSeconds(Clock::now() - m_started)};
        m_tables.account(status);
        status.notes += m_hints;
        if (constexpr double slowSeconds = 3; m_comparesAllPairs && status.seconds > slowSeconds) {
            status.notes.append(
                "A join compares every pair of rows, which is slow. To have it use an index, join with = "
                "on the key, on a field, or on a subquery's column.");
        }
        if (m_request.masks.areNamedIn(m_request.sql)) {
            status.notes.append(
                "Masked fields are replaced by codes, so a condition on their real values matches nothing. They can "
                "be counted, and joined if both sides are masked.");
        }
        return status;
    }

    Cluster& m_cluster;
    const QueryRequest& m_request;
    const QuerySink& m_sink;
    std::stop_token m_stop;
    Clock::time_point m_started = Clock::now();
    Clock::time_point m_reported = m_started;
    std::int64_t m_rows = 0;
    QStringList m_hints;
    bool m_comparesAllPairs = false;
    sql::TimeBasis m_basis;
    sql::Heartbeat m_heartbeat = [this] { return beat(); };
    sql::Columns m_columns;
    sql::TopicTables m_tables;
};

} // namespace

Result<QueryStatus> runQuery(Cluster& cluster, const QueryRequest& request, const QuerySink& sink,
                             const std::stop_token& stop)
{
    return sql::Tokens::ofSelect(request.sql).and_then([&](sql::Tokens tokens) {
        return QueryRun(cluster, request, sink, stop).run(std::move(tokens));
    });
}

} // namespace topicscope
