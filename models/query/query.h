#pragma once

#include "models/formats/masks.h"
#include "models/messages/scanner.h"

#include <variant>

namespace topicscope {

namespace limits {
constexpr int sqlLength = 100'000;
/// What SQLite may hold in memory for all queries together. Sorts, groups and joins spill to disk long before.
constexpr std::int64_t sqlMemory = 256 << 20;
/// One text, or one row.
constexpr int sqlValueBytes = 100 << 20;
constexpr size_t sqlTopics = 10;
} // namespace limits

struct SqlBlob {
    std::string bytes;

    auto operator<=>(const SqlBlob&) const = default;
};

/// The first alternative is NULL.
using SqlValue = std::variant<std::monostate, std::int64_t, double, std::string, SqlBlob>;
using SqlRow = std::vector<SqlValue>;

struct QueryRequest {
    QString sql;
    std::function<TopicFormats(const QString& topic)> formatsOf = [](const QString&) { return TopicFormats(); };
    std::shared_ptr<SchemaRegistry> registry;
    Isolation isolation = Isolation::Committed;
    /// As in a ScanRequest, for a query with a latest time.
    bool scanToEnd = false;
    /// The zone of a time that names none.
    Qt::TimeSpec zone = Qt::LocalTime;
    /// The query sees the codes in place of the masked values.
    Masks masks;
};

/// One pass over a topic.
struct TopicRead {
    QString topic;
    ScanStatus scan;
    /// Keys and values that did not decode, and values that have no fields because they are not JSON.
    std::int64_t undecoded = 0;
    std::int64_t notJson = 0;
    /// Where the first of either kind is, and what is wrong with it.
    QString firstUnreadable;
    /// Whether the query had its answer before the end of the range.
    bool cutShort = false;
};

struct QueryStatus {
    enum class State { Running, Finished, Stopped, SinkFull };

    State state = State::Running;
    std::int64_t rows = 0;
    double seconds = 0;
    std::vector<TopicRead> reads;
    QStringList notes;

    /// Whether the query ran to its end, and no record that it asked for is missing.
    [[nodiscard]] bool complete() const;
    /// Whether some records could not be decoded, so that their fields were taken as NULL.
    [[nodiscard]] bool partlyDecoded() const;
    /// Whether a part of a log was not read, on the assumption that its records are too late.
    [[nodiscard]] bool assumesTimeOrder() const;
    /// Of the latest read, from 0 to 1.
    [[nodiscard]] double progress() const { return reads.empty() ? 0 : reads.back().scan.progress; }
    /// One sentence that says what was read, and whether that was everything.
    [[nodiscard]] QString summary() const;
    [[nodiscard]] QStringList details() const;
};

/// Receives a query's output, on the thread that runs the query.
struct QuerySink {
    /// Called once, before the first row. No two names are the same.
    std::function<void(const QStringList&)> columns;
    /// Returns whether more rows are wanted. A failure ends the query.
    std::function<Result<bool>(SqlRow)> row;
    /// Called about ten times a second.
    std::function<void(const QueryStatus&)> progress = [](const QueryStatus&) {};
};

/// Runs one SELECT in SQLite's dialect, in which each topic is a table. Returns a status even after a stop. Blocks.
Result<QueryStatus> runQuery(Cluster& cluster, const QueryRequest& request, const QuerySink& sink,
                             const std::stop_token& stop);

} // namespace topicscope
