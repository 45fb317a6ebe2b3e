#include "models/query/sqlite.h"

#include "models/base/format.h"
#include "models/query/query.h"

namespace topicscope::sql {

Result<Connection> openScratchDatabase(Heartbeat& heartbeat)
{
    // The heartbeat enforces the limit. This is for what a query can allocate between two beats.
    sqlite3_hard_heap_limit64(2 * limits::sqlMemory);
    sqlite3* opened = nullptr;
    const int code = sqlite3_open_v2("", &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
    Connection connection(opened);
    if (code != SQLITE_OK) {
        return failureOf(opened);
    }
    constexpr int stepsPerBeat = 5000;
    sqlite3_progress_handler(
        opened, stepsPerBeat, [](void* beat) { return (*static_cast<Heartbeat*>(beat))() ? 0 : 1; }, &heartbeat);
    sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, limits::sqlValueBytes);
    sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
    // The cache's size, in KiB, is also that of a sort's runs. Short runs are sorted while the topic is still read.
    return execute(opened,
                   "PRAGMA temp_store = FILE; PRAGMA journal_mode = OFF; PRAGMA threads = 2; PRAGMA cache_size = -4000")
        .map([&] { return std::move(connection); });
}

Result<Statement> prepare(sqlite3* connection, const QString& text)
{
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(connection, qUtf8Printable(text), -1, &prepared, nullptr) != SQLITE_OK) {
        return failureOf(connection);
    }
    return Statement(prepared);
}

Result<> execute(sqlite3* connection, const QString& text)
{
    const bool done = sqlite3_exec(connection, qUtf8Printable(text), nullptr, nullptr, nullptr) == SQLITE_OK;
    return done ? Result<>() : failureOf(connection);
}

Failure outOfMemory()
{
    return fail(ErrorKind::Other,
                QString("The query needs more than its limit of %1 of memory.").arg(format::bytes(limits::sqlMemory)),
                {}, "Narrow the query, or collect less with functions such as group_concat.");
}

Failure failureOf(sqlite3* connection)
{
    const QString message = QString::fromUtf8(sqlite3_errmsg(connection));
    switch (sqlite3_errcode(connection)) {
    case SQLITE_NOMEM:
        return outOfMemory();
    case SQLITE_INTERRUPT:
        return cancelled();
    case SQLITE_TOOBIG:
        return fail(
            ErrorKind::Other,
            QString("A value of the query is larger than the limit of %1.").arg(format::bytes(limits::sqlValueBytes)),
            message);
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        return fail(ErrorKind::Storage, "The query could not write its temporary files.", message,
                    "Free some space in /var/tmp, or set TMPDIR to another folder.");
    default:
        return fail(ErrorKind::Other, "The query failed.", message);
    }
}

std::string_view bytesOf(sqlite3_value* value)
{
    const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
    return {bytes ? bytes : "", static_cast<size_t>(sqlite3_value_bytes(value))};
}

QString quotedName(QString name)
{
    return '"' + name.replace('"', "\"\"") + '"';
}

} // namespace topicscope::sql
