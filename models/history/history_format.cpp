#include "models/history/history_format.h"

#include <QtEndian>

namespace topicscope::history {
namespace {

/// "TSCH", in the file's header.
constexpr qint64 applicationId = 0x54534348;

} // namespace

Result<bool> checkFormat(Database& database, const QString& path)
{
    const auto application = database.number("PRAGMA application_id");
    const qint64 found = database.number("PRAGMA user_version").value_or(0);
    const auto tables = database.number("SELECT count(*) FROM sqlite_schema");
    return database.takeOutcome().and_then([&]() -> Result<bool> {
        if (application == 0 && found == 0 && tables == 0) {
            return false;
        }
        if (found > version && application == applicationId) {
            return fail(ErrorKind::Storage,
                        QString("The history in %1 comes from a newer Topicscope, and is left as it is.").arg(path),
                        QString("It has version %1, and this release reads up to %2.").arg(found).arg(version),
                        "Upgrade Topicscope to use it.");
        }
        if (application != applicationId || found < 1) {
            return fail(ErrorKind::Storage, QString("%1 is not a Topicscope history, and is left as it is.").arg(path));
        }
        return true;
    });
}

void createTables(Database& database)
{
    static_assert(applicationId == 1414742856 && version == 1, "A pragma takes no parameter.");
    for (const char* sql :
         {"PRAGMA auto_vacuum = INCREMENTAL", "BEGIN IMMEDIATE",
          "CREATE TABLE series (id INTEGER PRIMARY KEY AUTOINCREMENT, measure INTEGER NOT NULL, name TEXT NOT NULL, "
          "part TEXT NOT NULL, UNIQUE (measure, name, part))",
          "CREATE TABLE samples (chunk INTEGER NOT NULL, start INTEGER NOT NULL, span INTEGER NOT NULL, "
          "figures BLOB NOT NULL, UNIQUE (chunk, start, span))",
          "CREATE INDEX samples_by_age ON samples (span, start)",
          "CREATE TABLE events (ms INTEGER NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL, detail TEXT NOT NULL, "
          "topics TEXT NOT NULL, group_name TEXT NOT NULL, id TEXT UNIQUE)",
          "CREATE INDEX events_by_time ON events (ms)",
          "CREATE TABLE watch_state (id INTEGER PRIMARY KEY, json BLOB NOT NULL)", "PRAGMA application_id = 1414742856",
          "PRAGMA user_version = 1", "COMMIT"}) {
        database.run(sql);
    }
}

QByteArray packFigures(const std::vector<float>& figures)
{
    const auto count =
        figures.rend() - std::find_if(figures.rbegin(), figures.rend(), [](float each) { return !std::isnan(each); });
    QByteArray packed(count * qsizetype{sizeof(float)}, Qt::Uninitialized);
    qToLittleEndian<float>(figures.data(), count, packed.data());
    return packed;
}

float figureAt(QByteArrayView packed, qint64 index)
{
    constexpr qint64 size = sizeof(float);
    return index >= 0 && (index + 1) * size <= packed.size() ? qFromLittleEndian<float>(packed.data() + index * size)
                                                             : std::numeric_limits<float>::quiet_NaN();
}

} // namespace topicscope::history
