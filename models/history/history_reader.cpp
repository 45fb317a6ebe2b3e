#include "models/history/history_reader.h"

#include "models/base/load.h"

#include <QFile>

namespace topicscope {
namespace {

/// Calls `read` within one transaction, unless there is no history.
Result<> readHistory(const QString& path, const std::function<void(Database&)>& read)
{
    if (path.isEmpty() || !QFile::exists(path)) {
        return {};
    }
    Database database(path, false);
    return history::checkFormat(database, path).and_then([&](bool hasTables) {
        if (hasTables) {
            database.run("BEGIN");
            read(database);
        }
        return database.takeOutcome();
    });
}

/// The mean over the time that was recorded. Unknown if that is under half of the interval.
float meanBetween(const RecordedSeries& recorded, const std::vector<float>& figures, qint64 fromMs, qint64 toMs)
{
    double sum = 0;
    qint64 coveredMs = 0;
    for (auto step = std::ranges::upper_bound(recorded.steps, fromMs, {}, &RecordedSeries::Step::toMs);
         step != recorded.steps.end() && step->fromMs < toMs; ++step) {
        if (const float figure = figures[step - recorded.steps.begin()]; !std::isnan(figure)) {
            const qint64 overlapMs = std::min(step->toMs, toMs) - std::max(step->fromMs, fromMs);
            sum += 1.0 * figure * overlapMs;
            coveredMs += overlapMs;
        }
    }
    return 2 * coveredMs >= toMs - fromMs ? static_cast<float>(sum / coveredMs) : unknownRate;
}

/// The end of a partition's last interval with writes, if writes were recorded after it. Otherwise the end of time.
qint64 hiddenWritesFrom(const RateSeries& series, int partition, const RecordedSeries& recorded,
                        const std::vector<float>& figures)
{
    // A record is counted a moment after its timestamp, or much later if its producer had to retry.
    constexpr qint64 deliveryMs = 120'000;
    qint64 idleFromMs = series.front().frame->startMs();
    for (const RateSlice& slice : series) {
        idleFromMs = slice.rate(partition) == 0 ? idleFromMs : slice.frame->endMs;
    }
    for (size_t step = 0; step < recorded.steps.size(); ++step) {
        const auto [fromMs, toMs] = recorded.steps[step];
        if (figures[step] > 0 && fromMs >= idleFromMs + deliveryMs && toMs <= series.back().frame->endMs) {
            return idleFromMs;
        }
    }
    return std::numeric_limits<qint64>::max();
}

} // namespace

std::vector<std::pair<qint64, double>> RecordedSeries::line(bool summed, const QString& part) const
{
    std::vector<Load> loads(steps.size());
    for (const auto& [name, figures] : parts) {
        for (size_t step = 0; (part.isEmpty() || name == part) && step < steps.size(); ++step) {
            loads[step].add(figures[step]);
        }
    }
    std::vector<std::pair<qint64, double>> points;
    for (size_t step = 0; step < steps.size(); ++step) {
        if (step > 0 && steps[step].fromMs > steps[step - 1].toMs) {
            points.emplace_back(steps[step - 1].toMs, unknownNumber);
        }
        const Load& load = loads[step];
        points.emplace_back((steps[step].fromMs + steps[step].toMs) / 2,
                            summed || load.known == 0 ? load.total() : load.most);
    }
    return points;
}

Result<RecordedSeries> readSeries(const QString& path, Measure measure, const QString& name, qint64 fromMs, qint64 toMs)
{
    RecordedSeries series;
    const auto read = [&](Database& database) {
        std::map<qint64, std::vector<std::pair<qint64, QString>>> chunks;
        database.run("SELECT id, part FROM series WHERE measure = ? AND name = ?", {static_cast<qint64>(measure), name},
                     [&](const Database::Row& row) {
                         chunks[row.number(0) / history::seriesPerChunk].emplace_back(
                             row.number(0) % history::seriesPerChunk, row.text(1));
                     });
        // By start and span, the chunks of that step.
        std::map<std::pair<qint64, qint64>, std::map<qint64, QByteArray>> steps;
        for (const auto& entry : chunks) {
            database.run("SELECT start, span, figures FROM samples WHERE chunk = ?1 AND start > ?2 - ?4 AND start < ?3 "
                         "AND start + span > ?2",
                         {entry.first, fromMs / 1000, toMs / 1000 + 1, history::tiers.back().spanSeconds},
                         [&](const Database::Row& row) {
                             steps[{row.number(0), row.number(1)}][entry.first] = row.bytes(2).toByteArray();
                         });
        }
        for (auto& [time, packed] : steps) {
            series.steps.push_back({time.first * 1000, (time.first + time.second) * 1000});
            for (const auto& [chunk, members] : chunks) {
                for (const auto& [index, part] : members) {
                    series.parts[part].push_back(history::figureAt(packed[chunk], index));
                }
            }
        }
    };
    return readHistory(path, read).map([&] { return std::move(series); });
}

Result<std::vector<Event>> readEvents(const QString& path, qint64 fromMs, qint64 toMs)
{
    std::vector<Event> events;
    const auto read = [&](Database& database) {
        database.run("SELECT ms, kind, text, detail, topics, group_name, id FROM events WHERE ms BETWEEN ? AND ? "
                     "ORDER BY ms DESC, rowid DESC LIMIT ?",
                     {fromMs, toMs, limits::loadedEvents}, [&](const Database::Row& row) {
                         if (const qsizetype kind = eventKindIds.indexOf(row.text(1)); kind >= 0) {
                             events.push_back({row.number(0), static_cast<EventKind>(kind), row.text(2), row.text(3),
                                               row.text(4).split('\n', Qt::SkipEmptyParts), row.text(5), row.text(6)});
                         }
                     });
        std::ranges::reverse(events);
    };
    return readHistory(path, read).map([&] { return std::move(events); });
}

Result<QByteArray> readWatchState(const QString& path)
{
    QByteArray json;
    const auto read = [&](Database& database) {
        database.run("SELECT json FROM watch_state", {},
                     [&](const Database::Row& row) { json = row.bytes(0).toByteArray(); });
    };
    return readHistory(path, read).map([&] { return json; });
}

RateSeries withRecordedRates(const QString& path, const QString& topic, RateSeries series)
{
    if (series.empty()) {
        return series;
    }
    // The recorder reports a history that cannot be read.
    const qint64 fromMs = series.front().frame->startMs();
    const RecordedSeries recorded =
        readSeries(path, Measure::Rate, topic, fromMs, series.back().frame->endMs).value_or(RecordedSeries());
    std::vector<std::shared_ptr<Frame>> frames;
    for (const RateSlice& slice : series) {
        frames.push_back(std::make_shared<Frame>(*slice.frame));
    }
    for (const auto& [part, figures] : recorded.parts) {
        const int partition = part.toInt();
        const qint64 hiddenFromMs = hiddenWritesFrom(series, partition, recorded, figures);
        for (const std::shared_ptr<Frame>& frame : frames) {
            const qint64 startMs = frame->startMs();
            if (partition < 0 || partition >= std::ssize(frame->rates) ||
                !(std::isnan(frame->rates[partition]) || startMs >= hiddenFromMs)) {
                continue;
            }
            const float rate = meanBetween(recorded, figures, startMs, frame->endMs);
            // Once timestamps are known to miss writes, their zero says nothing about a time that was not recorded.
            frame->rates[partition] = rate;
            frame->source = std::isnan(rate) ? frame->source : RateSource::History;
        }
    }
    std::ranges::transform(frames, series.begin(), [](const auto& frame) { return RateSlice{frame, frame->rates}; });
    return series;
}

} // namespace topicscope
