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

RateSeries withRecordedRates(const QString& path, const QString& topic, RateSeries series)
{
    const auto hasGap = [](const RateSlice& slice) { return Load::of(slice.rates).unknown > 0; };
    if (std::ranges::none_of(series, hasGap)) {
        return series;
    }
    // The recorder reports a history that cannot be read.
    const Frame& first = *series.front().frame;
    const RecordedSeries recorded =
        readSeries(path, Measure::Rate, topic, first.endMs - first.spanMs, series.back().frame->endMs)
            .value_or(RecordedSeries());
    for (RateSlice& slice : series) {
        auto frame = std::make_shared<Frame>(*slice.frame);
        for (int partition = 0; float& rate : frame->rates) {
            const auto figures = recorded.parts.find(QString::number(partition++));
            if (std::isnan(rate) && figures != recorded.parts.end()) {
                rate = meanBetween(recorded, figures->second, frame->endMs - frame->spanMs, frame->endMs);
                frame->source = std::isnan(rate) ? frame->source : RateSource::History;
            }
        }
        slice = {frame, frame->rates};
    }
    return series;
}

} // namespace topicscope
