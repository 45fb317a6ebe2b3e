#include "models/history/history_writer.h"

#include "models/base/files.h"

#include <QDir>
#include <QFileInfo>

#include <sys/file.h>

namespace topicscope {
namespace {

/// The room that SQLite's log takes beside the file.
constexpr qint64 logBytes = 5 << 20;
/// After a long pause, merging is spread over several writes.
constexpr int mostStepsMergedAtOnce = 50;
constexpr float noFigure = std::numeric_limits<float>::quiet_NaN();

/// Opens the file read-only, so that nothing is changed if it is refused.
Result<bool> examine(const QString& path)
{
    if (!QFile::exists(path)) {
        return false;
    }
    Database database(path, false);
    return history::checkFormat(database, path).and_then([&](bool hasTables) {
        QString verdict;
        database.run("PRAGMA quick_check(1)", {}, [&](const Database::Row& row) { verdict = row.text(0); });
        return database.takeOutcome().and_then(
            [&] { return verdict == "ok" ? Result<bool>(hasTables) : damagedHistory(path, verdict); });
    });
}

/// A whole chunk, with `noFigure` where nothing is stored.
std::vector<float> readSamples(Database& database, qint64 chunk, qint64 start, qint64 span)
{
    std::vector<float> figures(history::seriesPerChunk, noFigure);
    database.run("SELECT figures FROM samples WHERE chunk = ? AND start = ? AND span = ?", {chunk, start, span},
                 [&](const Database::Row& row) {
                     const QByteArrayView packed = row.bytes(0);
                     for (qint64 index = 0; float& figure : figures) {
                         figure = history::figureAt(packed, index++);
                     }
                 });
    return figures;
}

void insertSamples(Database& database, qint64 chunk, qint64 start, qint64 span, const std::vector<float>& figures)
{
    database.run("INSERT INTO samples VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET figures = excluded.figures",
                 {chunk, start, span, history::packFigures(figures)});
}

} // namespace

Result<bool> HistoryWriter::lock()
{
    if (m_lock.isOpen()) {
        return true;
    }
    QDir().mkpath(QFileInfo(m_path).absolutePath());
    if (!m_lock.open(QIODevice::WriteOnly)) {
        return unwritable(m_lock);
    }
    // The system releases this lock however the process ends, and it needs no room on a full disk.
    if (flock(m_lock.handle(), LOCK_EX | LOCK_NB) != 0) {
        m_lock.close();
    }
    return m_lock.isOpen();
}

Result<> HistoryWriter::open()
{
    if (m_database && QFile::exists(m_path)) {
        return {};
    }
    m_database.reset();
    const QDateTime modified = QFileInfo(m_path).lastModified();
    if (m_refusal && m_refusal->second == modified) {
        return Failure(m_refusal->first);
    }
    const auto hasTables = examine(m_path);
    if (!hasTables) {
        // Only a damaged or newer file comes with advice. A full disk may have room next time.
        m_refusal =
            hasTables.error().advice.isEmpty() ? std::nullopt : std::optional(std::pair(hasTables.error(), modified));
        return Failure(hasTables.error());
    }
    auto database = std::make_unique<Database>(m_path, true);
    if (!*hasTables) {
        history::createTables(*database);
    }
    for (const char* sql :
         {"PRAGMA journal_mode = WAL", "PRAGMA synchronous = NORMAL", "PRAGMA journal_size_limit = 4194304"}) {
        database->run(sql);
    }
    return database->takeOutcome().map([&] {
        m_database = std::move(database);
        m_ids.clear();
    });
}

Result<bool> HistoryWriter::write(const Recording& recording)
{
    auto locked = lock();
    if (!locked || !*locked) {
        return locked;
    }
    if (const auto opened = open(); !opened) {
        m_lock.close();
        return Failure(opened.error());
    }
    m_database->run("BEGIN IMMEDIATE");
    writeFigures(recording);
    for (const Event& event : recording.events) {
        m_database->run("INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''))",
                        {event.ms, eventKindIds[static_cast<int>(event.kind)], event.text, event.detail,
                         event.topics.join('\n'), event.group, event.id});
    }
    if (!recording.watchState.isEmpty()) {
        m_database->run("INSERT OR REPLACE INTO watch_state VALUES (1, ?)", {recording.watchState});
    }
    for (size_t tier = 0; tier + 1 < history::tiers.size(); ++tier) {
        coarsen(history::tiers[tier], history::tiers[tier + 1], recording.ms / 1000);
    }
    shrinkTo(recording.capBytes - logBytes, recording.ms / 1000);
    m_database->run("COMMIT");
    const auto outcome = m_database->takeOutcome();
    if (!outcome) {
        // The ids that this write gave out were rolled back.
        m_ids.clear();
    }
    if (m_database->damaged()) {
        m_database.reset();
    }
    return outcome.map([] { return true; });
}

qint64 HistoryWriter::idOf(const SeriesKey& key)
{
    if (const auto known = m_ids.constFind(key); known != m_ids.cend()) {
        return *known;
    }
    const auto measure = static_cast<qint64>(key.measure);
    auto id = m_database->number("SELECT id FROM series WHERE measure = ? AND name = ? AND part = ?",
                                 {measure, key.name, key.part});
    if (!id) {
        id =
            m_database->number("INSERT INTO series VALUES (NULL, ?, ?, ?) RETURNING id", {measure, key.name, key.part});
    }
    return m_ids[key] = id.value_or(0);
}

void HistoryWriter::writeFigures(const Recording& recording)
{
    // Topics and groups come and go, and their ids must not pile up.
    if (m_ids.size() > 2 * std::ssize(recording.figures) + 10'000) {
        m_ids.clear();
    }
    const qint64 span = history::tiers.front().spanSeconds;
    const qint64 start = recording.ms / 1000 / span * span;
    std::map<qint64, std::vector<float>> chunks;
    for (const Figure& figure : recording.figures) {
        if (std::isnan(figure.value)) {
            continue;
        }
        const qint64 id = idOf(figure.series);
        const auto [chunk, added] = chunks.try_emplace(id / history::seriesPerChunk);
        if (added) {
            chunk->second = readSamples(*m_database, chunk->first, start, span);
        }
        float& stored = chunk->second[id % history::seriesPerChunk];
        // A lag that is worked off before the minute ends must not vanish from the history.
        const Measure measure = figure.series.measure;
        const bool isLag = measure == Measure::Lag || measure == Measure::LagSeconds || measure == Measure::GroupLag;
        stored = isLag ? std::fmax(stored, figure.value) : figure.value;
    }
    for (const auto& [chunk, figures] : chunks) {
        insertSamples(*m_database, chunk, start, span, figures);
    }
}

void HistoryWriter::coarsen(const history::Tier& fine, const history::Tier& coarse, qint64 nowSeconds)
{
    struct Sum {
        double sum = 0;
        int count = 0;
    };
    for (int step = 0; step < mostStepsMergedAtOnce; ++step) {
        const auto oldest = m_database->number("SELECT min(start) FROM samples WHERE span = ?", {fine.spanSeconds});
        const qint64 from = oldest.value_or(0) / coarse.spanSeconds * coarse.spanSeconds;
        const qint64 to = from + coarse.spanSeconds;
        if (!oldest || to > nowSeconds - fine.keptSeconds) {
            return;
        }
        std::map<qint64, std::array<Sum, history::seriesPerChunk>> chunks;
        m_database->run("DELETE FROM samples WHERE span = ? AND start < ? RETURNING chunk, figures",
                        {fine.spanSeconds, to}, [&](const Database::Row& row) {
                            const QByteArrayView packed = row.bytes(1);
                            for (qint64 index = 0; Sum& sum : chunks[row.number(0)]) {
                                if (const float figure = history::figureAt(packed, index++); !std::isnan(figure)) {
                                    sum = {sum.sum + figure, sum.count + 1};
                                }
                            }
                        });
        for (const auto& [chunk, sums] : chunks) {
            std::vector<float> means;
            std::ranges::transform(sums, std::back_inserter(means), [](const Sum& each) {
                return each.count > 0 ? static_cast<float>(each.sum / each.count) : noFigure;
            });
            insertSamples(*m_database, chunk, from, coarse.spanSeconds, means);
        }
    }
}

void HistoryWriter::shrinkTo(qint64 capBytes, qint64 nowSeconds)
{
    const auto usedBytes = [this] {
        const qint64 pages = m_database->number("PRAGMA page_count").value_or(0);
        return (pages - m_database->number("PRAGMA freelist_count").value_or(0)) *
               m_database->number("PRAGMA page_size").value_or(0);
    };
    bool deleted = false;
    while (usedBytes() > capBytes) {
        qint64 oldest = m_database->number("SELECT min(ms) / 1000 FROM events").value_or(nowSeconds);
        for (const history::Tier& tier : history::tiers) {
            oldest =
                std::min(oldest, m_database->number("SELECT min(start) FROM samples WHERE span = ?", {tier.spanSeconds})
                                     .value_or(oldest));
        }
        // The present minute stays, even if the cap is too small for it.
        if (oldest > nowSeconds - history::tiers.front().spanSeconds) {
            break;
        }
        for (const history::Tier& tier : history::tiers) {
            m_database->run("DELETE FROM samples WHERE span = ? AND start <= ?", {tier.spanSeconds, oldest});
        }
        m_database->run("DELETE FROM events WHERE ms < ?", {(oldest + 1) * 1000});
        deleted = true;
    }
    if (deleted) {
        m_database->run("DELETE FROM series WHERE NOT EXISTS (SELECT 1 FROM samples WHERE chunk = id / ?)",
                        {history::seriesPerChunk});
        if (m_database->number("SELECT changes()") > 0) {
            m_ids.clear();
        }
        m_database->run("PRAGMA incremental_vacuum");
    }
}

} // namespace topicscope
