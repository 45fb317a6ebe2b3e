#pragma once

#include "models/history/events.h"
#include "models/history/history_format.h"

#include <QFile>
#include <QHash>

namespace topicscope {

struct SeriesKey {
    Measure measure = Measure::Rate;
    QString name;
    QString part;

    bool operator==(const SeriesKey&) const = default;
    friend size_t qHash(const SeriesKey& key, size_t seed = 0)
    {
        return qHashMulti(seed, static_cast<int>(key.measure), key.name, key.part);
    }
};

struct Figure {
    SeriesKey series;
    float value = 0;
};

struct Recording {
    /// Any time within the minute that the figures describe. A known figure replaces the one that was written for that
    /// minute before, except that a lag only replaces a lower one.
    qint64 ms = 0;
    std::vector<Figure> figures;
    std::vector<Event> events;
    /// The oldest figures and events are deleted to keep the files below this size.
    qint64 capBytes = 0;
    /// Replaces the stored one, unless it is empty.
    QByteArray watchState;
};

/// Writes one history file. Of several processes that share the file, one records, and another takes over when that one
/// ends. For one thread at a time.
class HistoryWriter {
public:
    explicit HistoryWriter(QString path) : m_path(std::move(path)), m_lock(m_path + ".lock") {}

    /// Writes all of the recording or none of it. Returns false if another process is recording. A damaged or newer
    /// file is never written to. Blocks.
    Result<bool> write(const Recording& recording);

private:
    Result<bool> lock();
    Result<> open();
    qint64 idOf(const SeriesKey& key);
    void writeFigures(const Recording& recording);
    void coarsen(const history::Tier& fine, const history::Tier& coarse, qint64 nowSeconds);
    void shrinkTo(qint64 capBytes, qint64 nowSeconds);

    QString m_path;
    QFile m_lock;
    std::unique_ptr<Database> m_database;
    /// Why the file was refused, and the file's time then. It is not examined again until it changes.
    std::optional<std::pair<Error, QDateTime>> m_refusal;
    QHash<SeriesKey, qint64> m_ids;
};

} // namespace topicscope
