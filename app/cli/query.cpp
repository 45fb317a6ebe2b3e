#include "app/cli/command.h"
#include "app/cli/once_printer.h"
#include "models/base/files.h"
#include "models/messages/format_store.h"
#include "models/query/result_text.h"

namespace topicscope::cli {
namespace {

struct Arguments {
    ConnectionArguments connection;
    std::optional<QString> sql;
    std::optional<QString> file;
    FormatArguments formats;
    std::optional<int> isolation;
    bool scanToEnd = false;
    bool utc = false;
    bool json = false;
    bool csv = false;
};

/// Prints rows as they come. In a table, the first rows decide how wide the columns are.
class RowPrinter {
public:
    explicit RowPrinter(const Arguments& given) : m_given(given) {}

    void begin(const QStringList& columns)
    {
        if (m_given.json || m_given.csv) {
            m_pending =
                m_lines.emplace(m_given.json ? ResultLines::Layout::JsonLines : ResultLines::Layout::Csv, columns)
                    .header();
        } else {
            m_held.append(columns);
        }
    }

    Result<bool> print(const SqlRow& row)
    {
        constexpr qsizetype mostHeld = 1000;
        if (m_lines) {
            m_lines->append(m_pending, row);
        } else {
            QStringList& cells = m_held.emplaceBack();
            for (const SqlValue& value : row) {
                const QString text = toText(plainText(value)).replace('\n', "\\n").replace('\t', "\\t");
                cells.append(std::holds_alternative<std::monostate>(value) ? "NULL" : text);
            }
        }
        return (m_pending.size() > 1 << 16 || m_held.size() > mostHeld ? flush() : Result<>()).map([] { return true; });
    }

    Result<> flush()
    {
        if (m_held.size() > 1 || !m_widths.empty()) {
            layOutHeld();
        }
        return printPending(m_pending);
    }

private:
    void layOutHeld()
    {
        constexpr qsizetype widestColumn = 60;
        for (const QStringList& row : m_held) {
            m_widths.resize(row.size());
            for (qsizetype i = 0; i < row.size(); ++i) {
                m_widths[i] = std::max(m_widths[i], std::min(row[i].size(), widestColumn));
            }
        }
        for (const QStringList& row : std::exchange(m_held, {})) {
            for (qsizetype i = 0; i < row.size(); ++i) {
                m_pending +=
                    (i + 1 < row.size() ? row[i].leftJustified(m_widths[i]) + "  " : row[i] + '\n').toStdString();
            }
        }
    }

    const Arguments& m_given;
    /// Absent for a table.
    std::optional<ResultLines> m_lines;
    Table m_held;
    std::vector<qsizetype> m_widths;
    std::string m_pending;
};

Result<QString> sqlOf(const Arguments& given)
{
    if (!given.file) {
        return given.sql ? Result<QString>(*given.sql)
                         : invalid("Give a query, such as 'select count(*) from orders', or --file.");
    }
    constexpr qint64 mostBytes = 4 * limits::sqlLength;
    return (*given.file == "-" ? readStandardInput(mostBytes) : readFile(*given.file, mostBytes)).and_then(decodeText);
}

int run(const Arguments& given)
{
    const auto sql = sqlOf(given);
    const auto formats = given.formats.formats();
    if (const auto error = firstError(sql, formats)) {
        return reportArgumentError(*error);
    }
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    // Topics differ in their formats, so a saved connection brings those that the window remembers.
    const auto remembered = given.connection.profileName ? FormatStore(connection->profile.bootstrapServers).load()
                                                         : QHash<QString, TopicFormats>();
    if (!remembered) {
        return reportFailure(remembered.error());
    }
    const QueryRequest request{*sql,
                               FormatStore::chosenOrKept(*formats, *remembered),
                               connection->registry,
                               static_cast<Isolation>(given.isolation.value_or(0)),
                               given.scanToEnd,
                               given.utc ? Qt::UTC : Qt::LocalTime};
    return runInterruptibly([&](const std::stop_token& stop) -> int {
        RowPrinter printer(given);
        OncePrinter notices;
        const auto progress = [&](const QueryStatus& status) {
            std::ignore = printer.flush();
            notices.print(status.notes);
            for (const TopicRead& read : status.reads) {
                notices.print(ScanStatus{.delays = read.scan.delays}.details());
            }
        };
        const auto status = runQuery(
            *connection->cluster, request,
            {std::bind_front(&RowPrinter::begin, &printer), std::bind_front(&RowPrinter::print, &printer), progress},
            stop);
        if (const auto error = firstError(status, printer.flush())) {
            return reportArgumentError(*error);
        }
        notices.print(status->details());
        if (status->assumesTimeOrder()) {
            printMessage("To scan the rest too, add --scan-to-end.");
        }
        printMessage(status->summary());
        return status->complete() ? Success : Failed;
    });
}

} // namespace

Run query(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options);
    Options::exclusive(
        {options.text("SQL", "SQL", given->sql,
                      "One SELECT, in SQLite's dialect. Each topic is a table with the columns partition, offset, "
                      "timestamp, key, value and headers. A field is value ->> 'status'."),
         options.text("--file", "file", given->file, "Read the query from this file, or with - from standard input.")});
    given->formats.declare(options);
    options.choice("--isolation-level", "level", given->isolation, {"read_committed", "read_uncommitted"},
                   "read_committed (the default) or read_uncommitted.");
    options.flag("--scan-to-end", given->scanToEnd,
                 "With an upper bound on timestamp: scan to the end of the log, to find out-of-order timestamps.");
    options.flag("--utc", given->utc, "For millis() and time_text(): a time without a zone is in UTC. Default: local.");
    Options::exclusive(
        {options.flag("--json", given->json, "Print JSON Lines: one object for each row, keyed by column name."),
         options.flag("--csv", given->csv, "Print CSV.")});
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
