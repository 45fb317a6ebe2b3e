#include "models/history/database.h"

#include <sqlite3.h>

namespace topicscope {
namespace {

constexpr int busyTimeoutMs = 3000;

int bindParameter(sqlite3_stmt* statement, int index, const Database::Parameter& parameter)
{
    if (const auto* number = std::get_if<qint64>(&parameter)) {
        return sqlite3_bind_int64(statement, index, *number);
    }
    if (const auto* text = std::get_if<QString>(&parameter)) {
        const QByteArray utf8 = text->toUtf8();
        return sqlite3_bind_text(statement, index, utf8.constData(), static_cast<int>(utf8.size()), SQLITE_TRANSIENT);
    }
    const auto& bytes = std::get<QByteArray>(parameter);
    return sqlite3_bind_blob(statement, index, bytes.constData(), static_cast<int>(bytes.size()), SQLITE_TRANSIENT);
}

} // namespace

Failure damagedHistory(const QString& path, const QString& detail)
{
    return fail(ErrorKind::Storage,
                QString("The history in %1 is damaged. Topicscope has not changed the file.").arg(path), detail,
                "Move the file away to start a new history.");
}

qint64 Database::Row::number(int column) const
{
    return sqlite3_column_int64(statement, column);
}

QString Database::Row::text(int column) const
{
    return QString::fromUtf8(bytes(column));
}

QByteArrayView Database::Row::bytes(int column) const
{
    const auto* first = static_cast<const char*>(sqlite3_column_blob(statement, column));
    return {first, sqlite3_column_bytes(statement, column)};
}

Database::Database(QString path, bool writable) : m_path(std::move(path))
{
    const int flags = writable ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (sqlite3_open_v2(qUtf8Printable(m_path), &m_connection, flags, nullptr) != SQLITE_OK) {
        noteFailure();
    }
    sqlite3_busy_timeout(m_connection, busyTimeoutMs);
}

Database::~Database()
{
    for (const auto& [sql, statement] : m_statements) {
        sqlite3_finalize(statement);
    }
    sqlite3_close(m_connection);
}

void Database::run(const char* sql, std::initializer_list<Parameter> parameters,
                   const std::function<void(const Row&)>& visit)
{
    if (failed()) {
        return;
    }
    sqlite3_stmt*& statement = m_statements[sql];
    int status = statement ? SQLITE_OK : sqlite3_prepare_v2(m_connection, sql, -1, &statement, nullptr);
    for (int index = 0; const Parameter& parameter : parameters) {
        status = status == SQLITE_OK ? bindParameter(statement, ++index, parameter) : status;
    }
    while ((status == SQLITE_OK || status == SQLITE_ROW) && (status = sqlite3_step(statement)) == SQLITE_ROW) {
        if (visit) {
            visit({statement});
        }
    }
    if (status != SQLITE_DONE) {
        noteFailure();
    }
    sqlite3_reset(statement);
}

std::optional<qint64> Database::number(const char* sql, std::initializer_list<Parameter> parameters)
{
    std::optional<qint64> found;
    run(sql, parameters, [&](const Row& row) {
        if (!found && sqlite3_column_type(row.statement, 0) != SQLITE_NULL) {
            found = row.number(0);
        }
    });
    return found;
}

void Database::noteFailure()
{
    const int code = sqlite3_errcode(m_connection);
    const QString detail = sqlite3_errmsg(m_connection);
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        m_damaged = true;
        sqlite3_db_config(m_connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
        m_error = damagedHistory(m_path, detail).value();
    } else {
        const QString summary =
            code == SQLITE_FULL ? "The disk that holds %1 is full." : "The history in %1 cannot be used.";
        m_error = Error{ErrorKind::Storage, summary.arg(m_path), detail};
    }
}

Result<> Database::takeOutcome()
{
    if (m_connection && sqlite3_get_autocommit(m_connection) == 0) {
        sqlite3_exec(m_connection, "ROLLBACK", nullptr, nullptr, nullptr);
    }
    const auto error = std::exchange(m_error, std::nullopt);
    return error ? Failure(*error) : Result<>();
}

} // namespace topicscope
