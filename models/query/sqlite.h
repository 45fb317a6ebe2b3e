#pragma once

#include "models/base/error.h"
#include "models/base/owned.h"

#include <sqlite3.h>

namespace topicscope::sql {

using Connection = Owned<sqlite3, sqlite3_close_v2>;
using Statement = Owned<sqlite3_stmt, sqlite3_finalize>;

/// Says whether the work should go on. Called every few thousand steps, and while a read is awaited.
using Heartbeat = std::function<bool()>;

/// A private database that spills to a file without a name. `heartbeat` must outlive it.
Result<Connection> openScratchDatabase(Heartbeat& heartbeat);
Result<Statement> prepare(sqlite3* connection, const QString& text);
Result<> execute(sqlite3* connection, const QString& text);
/// The connection's latest error.
Failure failureOf(sqlite3* connection);
Failure outOfMemory();

/// The bytes of a text or a blob.
std::string_view bytesOf(sqlite3_value* value);
QString quotedName(QString name);

} // namespace topicscope::sql
