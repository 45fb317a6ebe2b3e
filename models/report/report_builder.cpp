#include "models/report/report_builder.h"

#include "models/base/format.h"
#include "models/diagnosis/diagnosis.h"
#include "models/history/history_reader.h"
#include "models/problems/problem_entry.h"
#include "models/problems/watch_state.h"
#include "models/rates/past_traffic.h"

#include <QDateTime>

namespace topicscope {
namespace {

constexpr qsizetype mostChartedTopics = 3;
constexpr size_t mostChartedPartitions = 6;
constexpr qsizetype mostReportRows = 200;
constexpr size_t mostReportedKeys = 5;
constexpr int reportSampleRecords = 20'000;

/// Keeps the header and the last or else the first rows, and says how many are left out.
void limitRows(Report::Section& section, bool keepLast)
{
    if (const qsizetype surplus = section.table.size() - 1 - mostReportRows; surplus > 0) {
        section.table.remove(keepLast ? 1 : 1 + mostReportRows, surplus);
        section.paragraphs.append(
            QString("%1 %2 left out.")
                .arg(format::counted(surplus, keepLast ? "earlier row" : "further row"), surplus == 1 ? "is" : "are"));
    }
}

Load recordsIn(const RateSeries& series, int partition)
{
    Load records;
    for (const RateSlice& slice : series) {
        records.add(slice.rate(partition) * (slice.frame->spanMs / 1000.0));
    }
    return records;
}

/// Takes only rates from timestamps. Recorded ones may cover part of a minute, or records that timestamps count too.
QString recordCountText(const RateSeries& stamped, int partition)
{
    const Load records = recordsIn(stamped, partition);
    return records.known == 0 ? format::unknown
                              : (records.unknown > 0 ? "≥ " : "") + format::count(std::llround(records.sum));
}

class ReportBuilder {
public:
    ReportBuilder(Cluster& cluster, const ReportSource& source, const ReportRequest& request,
                  const std::stop_token& stop)
        : m_cluster(cluster), m_source(source), m_request(request), m_stop(stop)
    {
        std::ranges::copy_if(source.events, std::back_inserter(m_events), [&](const Event& event) {
            return event.ms >= request.fromMs && event.ms <= request.toMs && inScope(event);
        });
    }

    Report build()
    {
        const QString scope = QStringList{shortName(m_request.topic), m_request.group}.join(' ').trimmed();
        m_report = {"Topicscope report: " + (scope.isEmpty() ? m_source.connection : scope), m_request.fromMs,
                    m_request.toMs};
        addFacts();
        addProblems();
        addPastProblems();
        addGroup();
        for (const QString& topic : chartedTopics()) {
            addTraffic(*m_source.metadata->find(topic));
        }
        addKeys();
        addBrokers();
        addEvents("Events", "No events were recorded.", m_events,
                  {EventKind::Broker, EventKind::Leaders, EventKind::Isr, EventKind::Growth, EventKind::Topics,
                   EventKind::Rebalance});
        addEvents("Changes made", "No changes made with Topicscope were recorded.", m_events, {EventKind::Change});
        return std::move(m_report);
    }

private:
    Report::Section& addSection(const QString& title) { return m_report.sections.emplace_back(Report::Section{title}); }

    void addFacts()
    {
        const Metadata& metadata = *m_source.metadata;
        QStringList cluster{m_source.connection, m_source.servers,
                            metadata.clusterId.isEmpty() ? "" : "id " + metadata.clusterId};
        cluster.removeAll(QString());
        cluster.removeDuplicates();
        m_report.facts = {
            {"Cluster", cluster.join(", ")},
            {"Size", format::counted(std::ssize(metadata.brokers), "live broker") + ", " +
                         format::counted(std::ssize(metadata.topics), "topic")},
            {"Time range", QString("%1 to %2 (%3)")
                               .arg(reportTime(m_request.fromMs), reportTime(m_request.toMs),
                                    QDateTime::fromMSecsSinceEpoch(m_request.toMs).timeZoneAbbreviation())},
            {"Generated at", reportTime(Clock::epochMs())}};
    }

    [[nodiscard]] bool inScope(const Event& event) const
    {
        const bool otherTopics = m_source.group && m_request.topic.isEmpty() && !event.topics.isEmpty() &&
                                 std::ranges::none_of(m_source.group->lag.topics(), [&](const QString& topic) {
                                     return event.topics.contains(topic);
                                 });
        return !otherTopics && event.concerns(m_request.topic, m_request.group);
    }

    [[nodiscard]] bool inScope(const Problem& problem) const
    {
        return inScope(Event{.topics = problem.topic.isEmpty() ? QStringList() : QStringList(problem.topic),
                             .group = problem.group});
    }

    void addProblems()
    {
        Report::Section& section = addSection("Problems now");
        section.table = {{"Severity", "Problem", "Evidence", "Lasted"}};
        for (const ProblemEntry& entry : entriesOf(m_source.problems.value_or(std::vector<Problem>()))) {
            if (const Problem& cause = entry.cause(); inScope(cause)) {
                section.table.append({severityIds[static_cast<int>(entry.severity())] + (cause.muted ? ", muted" : ""),
                                      cause.statement, entry.evidence(), cause.durationText()});
            }
        }
        if (section.table.size() == 1) {
            section.paragraphs.append(m_source.problems ? "No problems were found."
                                                        : "The cluster was not watched for this report.");
        }
        section.paragraphs += m_source.notes;
        limitRows(section, false);
    }

    /// The keys of the problems that are open now, for this connection or for the history's recorder.
    [[nodiscard]] QSet<QString> openProblemKeys() const
    {
        QSet<QString> keys;
        const WatchState recorded = WatchState::fromJson(readWatchState(m_source.historyPath).value_or(""));
        for (const auto& problems : {recorded.problems, m_source.problems.value_or(std::vector<Problem>())}) {
            std::ranges::for_each(problems, [&](const Problem& problem) { keys.insert(problem.key()); });
        }
        return keys;
    }

    /// Empty if the history covers nearly all of the time range.
    [[nodiscard]] QString coverageNote() const
    {
        const qint64 toMs = std::min(m_request.toMs, Clock::epochMs());
        const RecordedSeries recorded =
            readSeries(m_source.historyPath, Measure::BrokerRate, {}, m_request.fromMs, toMs)
                .value_or(RecordedSeries());
        qint64 coveredMs = 0;
        for (const RecordedSeries::Step& step : recorded.steps) {
            coveredMs += std::max<qint64>(0, std::min(step.toMs, toMs) - std::max(step.fromMs, m_request.fromMs));
        }
        if (coveredMs == 0) {
            return "No history covers this time range, so problems may be missing.";
        }
        return coveredMs * 20 >= (toMs - m_request.fromMs) * 19
                   ? QString()
                   : QString("The history covers only %1 of this time range, so problems may be missing.")
                         .arg(format::duration(coveredMs / 1000.0));
    }

    /// Lists first the problems that were already open when the time range began.
    void addPastProblems()
    {
        std::vector<Event> events = problemsOpenAt(m_source.events, m_request.fromMs, openProblemKeys());
        std::erase_if(events, [this](const Event& event) { return !inScope(event); });
        std::ranges::copy(m_events, std::back_inserter(events));
        addEvents("Problems in this time range", "No problems were recorded.", events,
                  {EventKind::ProblemOpened, EventKind::ProblemClosed});
        if (const QString note = coverageNote(); !note.isEmpty()) {
            m_report.sections.back().paragraphs.append(note);
        }
    }

    void addEvents(const QString& title, const QString& none, const std::vector<Event>& events,
                   const QList<EventKind>& kinds)
    {
        Report::Section& section = addSection(title);
        section.table = {{"Time", "Kind", "What", "Detail"}};
        for (const Event& event : events) {
            if (kinds.contains(event.kind)) {
                section.table.append({reportTime(event.ms), event.title(), event.text, event.detail});
            }
        }
        if (section.table.size() == 1) {
            section.paragraphs.append(none);
        }
        limitRows(section, true);
    }

    [[nodiscard]] Report::Chart newChart(const QString& title, const QString& topic, bool inBytes = false) const
    {
        Report::Chart chart{title, inBytes};
        for (const Event& event : m_events) {
            if (event.isMarked() && event.concerns(topic) && std::ssize(chart.marks) < mostReportRows) {
                chart.marks.emplace_back(event.ms, event.text);
            }
        }
        return chart;
    }

    /// Adds nothing if the history has no such figures.
    void addRecordedChart(Report::Section& section, Report::Chart chart, Measure measure, const QString& name,
                          const QString& part = {}) const
    {
        const RecordedSeries recorded =
            readSeries(m_source.historyPath, measure, name, m_request.fromMs, m_request.toMs)
                .value_or(RecordedSeries());
        const auto points = recorded.line(measure != Measure::LagSeconds, part);
        std::vector<double> values;
        for (const auto& [ms, value] : points) {
            chart.times.push_back(std::min(ms, Clock::epochMs()));
            values.push_back(value);
        }
        if (const Load load = Load::of(values); load.known > 0) {
            const qint64 peakMs = points[std::ranges::find(values, load.most) - values.begin()].first;
            const auto step = std::ranges::upper_bound(recorded.steps, peakMs, {}, &RecordedSeries::Step::toMs);
            section.paragraphs.append(QString("%1: the highest recorded figure is %2, in the %3 starting at %4.")
                                          .arg(chart.title, format::amount(std::llround(load.most), chart.inBytes),
                                               format::duration((step->toMs - step->fromMs) / 1000.0),
                                               reportTime(step->fromMs)));
            chart.lines.push_back({chart.title, std::move(values)});
            section.charts.push_back(std::move(chart));
        }
    }

    void addGroup()
    {
        if (!m_source.group) {
            return;
        }
        const auto& [lag, read, history, progress] = *m_source.group;
        Report::Section& section = addSection("Lag of " + m_request.group);
        section.paragraphs.append(lag.error ? lag.error->oneLine()
                                            : QString("The group's state is now %1, with %2. Its lag is %3.")
                                                  .arg(lag.group.state,
                                                       format::counted(std::ssize(lag.group.members), "member"),
                                                       lag.total(m_request.topic).text()));
        addRecordedChart(section, newChart("Lag", m_request.topic), lagMeasureFor(m_request.topic), m_request.group,
                         m_request.topic);
        addRecordedChart(section, newChart("Lag in seconds", m_request.topic), Measure::LagSeconds, m_request.group,
                         m_request.topic);
        std::vector<PartitionLag> partitions = lag.partitions;
        std::ranges::stable_sort(partitions, std::greater(), &PartitionLag::lag);
        section.table = {{"Partition", "Topic", "Committed", "Lag", "Oldest unread", "Member"}};
        for (const PartitionLag& each : partitions) {
            if (m_request.topic.isEmpty() || each.place.topic == m_request.topic) {
                section.table.append(
                    {QString::number(each.place.partition), shortName(each.place.topic),
                     each.committed < 0 ? format::unknown : m_cluster.positionText(each.place, each.committed),
                     each.lag() ? format::count(*each.lag()) : lagStatusTitles[static_cast<int>(each.status)],
                     LagTime{progress.lagSeconds(each.place)}.text(),
                     each.member ? lag.group.members[*each.member].clientId : format::unknown});
            }
        }
        limitRows(section, false);
    }

    /// The requested topic, or the group's topics, or else those with problems and then the busiest.
    [[nodiscard]] QStringList chartedTopics() const
    {
        if (!m_request.topic.isEmpty()) {
            return {m_request.topic};
        }
        QStringList names = m_source.group ? m_source.group->lag.topics() : QStringList();
        if (!m_source.group) {
            std::ranges::transform(m_source.problems.value_or(std::vector<Problem>()), std::back_inserter(names),
                                   &Problem::topic);
            for (const Event& event : m_events) {
                names += event.kind == EventKind::ProblemOpened ? event.topics : QStringList();
            }
            std::multimap<double, QString> byRate;
            for (const Topic& topic : m_source.metadata->topics) {
                if (!topic.internal) {
                    byRate.emplace(-Load::of(m_source.rates.topic(topic.name)).sum, topic.name);
                }
            }
            std::ranges::transform(byRate, std::back_inserter(names), [](const auto& each) { return each.second; });
        }
        names.removeIf([this](const QString& name) { return !m_source.metadata->find(name); });
        names.removeDuplicates();
        return names.mid(0, mostChartedTopics);
    }

    void addTraffic(const Topic& topic)
    {
        const qint64 toMs = std::clamp(Clock::epochMs(), m_request.fromMs + 1, m_request.toMs);
        std::vector<qint64> times = pastChartTimes(m_cluster, topic, m_request.fromMs, toMs);
        std::erase_if(times, [this](qint64 time) { return time <= m_request.fromMs; });
        times.insert(times.begin(), m_request.fromMs);
        const PastTraffic traffic = readPastTraffic(m_cluster, {.topics = {topic}}, times, m_stop);
        const RateSeries stamped = traffic.series();
        const RateSeries series = withRecordedRates(m_source.historyPath, topic.name, stamped);

        struct Totals {
            int partition = 0;
            Load records;
            double peak = 0;
            qint64 peakMs = 0;
        };
        std::vector<Totals> totals;
        Load all;
        for (int partition = 0; partition < topic.partitionCount(); ++partition) {
            Totals& total = totals.emplace_back(Totals{partition, recordsIn(series, partition)});
            for (const RateSlice& slice : series) {
                total.peakMs = slice.rate(partition) > total.peak ? slice.frame->startMs() : total.peakMs;
                total.peak = std::fmax(total.peak, slice.rate(partition));
            }
            all.add(total.records.total());
        }
        std::ranges::stable_sort(totals, std::greater(), [](const Totals& each) { return each.records.sum; });
        totals.resize(std::min(totals.size(), mostChartedPartitions));

        Report::Section& section = addSection("Traffic of " + shortName(topic.name));
        const bool recorded = std::ranges::count(series, RateSource::History,
                                                 [](const RateSlice& slice) { return slice.frame->source; }) > 0;
        const qint64 stepMs = series[series.size() / 2].frame->spanMs;
        QStringList sentences{
            QString("The rates are derived from timestamps%1, in steps of %2.")
                .arg(recorded ? " and from the recorded history" : "", format::duration(stepMs / 1000.0))};
        if (recorded) {
            sentences.append("The record counts come from timestamps only.");
        }
        if (std::ssize(totals) < topic.partitionCount()) {
            sentences.append(QString("The busiest %1 of %2 partitions are shown.")
                                 .arg(totals.size())
                                 .arg(format::count(topic.partitionCount())));
        }
        if (traffic.idle() && all.sum == 0) {
            sentences.append(idlePastNote);
        }
        section.paragraphs.append((sentences + traffic.notes).join(' '));
        Report::Chart chart = newChart("Messages a second", topic.name);
        std::ranges::transform(series, std::back_inserter(chart.times),
                               [](const RateSlice& slice) { return slice.frame->endMs; });
        section.table = {{"Partition", "Records", "Share", "Highest msg/s", "Highest at"}};
        for (const Totals& total : totals) {
            auto& values =
                chart.lines.emplace_back(Report::Chart::Line{QString("partition %1").arg(total.partition)}).values;
            std::ranges::transform(series, std::back_inserter(values),
                                   [&](const RateSlice& slice) { return slice.rate(total.partition); });
            section.table.append({QString::number(total.partition), recordCountText(stamped, total.partition),
                                  format::percent(all.share(total.records.total())),
                                  format::rate(total.records.known > 0 ? total.peak : unknownNumber),
                                  total.peak > 0 ? reportTime(total.peakMs) : format::unknown});
        }
        section.charts.push_back(std::move(chart));
        addRecordedChart(section, newChart("Size", topic.name, true), Measure::Size, topic.name);
    }

    void addKeys()
    {
        const Topic* topic = m_source.metadata->find(m_request.topic);
        if (!topic) {
            return;
        }
        Report::Section& section = addSection("Keys of " + shortName(topic->name));
        const auto found = diagnose(m_cluster, *topic,
                                    {.from = AtTime{m_request.fromMs},
                                     .records = reportSampleRecords,
                                     .untilMs = m_request.toMs,
                                     .maskKeys = m_request.maskKeys,
                                     .masks = m_source.masks},
                                    m_stop);
        if (!found) {
            section.paragraphs.append(found.error().oneLine());
            return;
        }
        const Diagnosis& diagnosis = **found;
        for (const Cause& cause : diagnosis.causes) {
            section.paragraphs.append((cause.statement + ' ' + cause.advice).trimmed());
        }
        section.paragraphs.append((diagnosis.sample.extent() + ". " + diagnosis.sample.caveats.join(' ') +
                                   (m_request.maskKeys ? " Keys are masked." : ""))
                                      .simplified());
        section.table = {{"Key", "Share", "Partitions"}};
        for (const auto& [key, share] : diagnosis.census.hottest(mostReportedKeys)) {
            std::vector<int> partitions = diagnosis.census.partitionsOf(key);
            std::ranges::sort(partitions);
            section.table.append({diagnosis.sample.keyLabel(key), format::percent(share), format::ranges(partitions)});
        }
    }

    void addBrokers()
    {
        if (!m_request.topic.isEmpty() || !m_request.group.isEmpty()) {
            return;
        }
        Report::Section section{"Whole cluster"};
        addRecordedChart(section, newChart("Messages a second", {}), Measure::BrokerRate, {});
        addRecordedChart(section, newChart("Size on disk", {}, true), Measure::BrokerSize, {});
        if (!section.charts.empty()) {
            m_report.sections.push_back(std::move(section));
        }
    }

    Cluster& m_cluster;
    const ReportSource& m_source;
    const ReportRequest& m_request;
    const std::stop_token& m_stop;
    /// Those in the report's time range and scope.
    std::vector<Event> m_events;
    Report m_report;
};

} // namespace

Result<Report> buildReport(Cluster& cluster, const ReportSource& source, const ReportRequest& request,
                           const std::stop_token& stop)
{
    if (request.fromMs >= request.toMs) {
        return invalid("The time range must begin before it ends.");
    }
    if (!request.topic.isEmpty() && !source.metadata->find(request.topic)) {
        return noSuchTopic(request.topic);
    }
    if (!request.group.isEmpty() && !source.group) {
        return noSuchGroup(request.group);
    }
    Report report = ReportBuilder(cluster, source, request, stop).build();
    return stop.stop_requested() ? cancelled() : Result<Report>(std::move(report));
}

} // namespace topicscope
