#include "widgets/groups/lag_chart.h"

#include "models/history/history_reader.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/history_plot.h"

namespace topicscope {
namespace {

/// Longer than any pause between readings while a group is watched.
constexpr double gapSeconds = 45;
constexpr std::array stretchSeconds{3600, 86'400, 7 * 86'400};

} // namespace

LagChart::LagChart(Workspace& workspace)
    : m_workspace(workspace), m_dialect(workspace.dialect()),
      m_lag(new HistoryPlot(m_dialect.text(Phrase::LagUnit) + " over time", gapSeconds)),
      m_rates(new HistoryPlot("Rates over time", gapSeconds))
{
    setObjectName("lagChart");
    setFixedHeight(fontMetrics().height() * 9);
    ui::fill(this, ui::row({{m_lag, 1}, {m_rates, 1}}), 0);
    // The switch shares the strip above the axes with the legend.
    QBoxLayout* corner = ui::row({});
    m_units = ui::addSegments(corner, "lagUnit", {"Messages", "Bytes"}, this);
    m_units->button(1)->setToolTip(
        "An estimate: the message rates multiplied by the current size of the topics' records.");
    corner->addStretch();
    ui::fill(m_rates, ui::column({corner, {}}), 1);
    m_rates->axisRect()->setMinimumMargins({0, 12, 15, 0});
    connect(m_units, &QButtonGroup::idClicked, this, &LagChart::draw);

    QBoxLayout* stretches = ui::row({});
    m_stretches = ui::addSegments(stretches, "lagRange", {"1h", "24h", "7d"}, this);
    stretches->addStretch();
    ui::fill(m_lag, ui::column({stretches, {}}), 1);
    m_lag->axisRect()->setMinimumMargins({0, 12, 15, 0});
    for (QAbstractButton* button : m_stretches->buttons()) {
        button->setVisible(!workspace.history().path().isEmpty());
    }
    connect(m_stretches, &QButtonGroup::idClicked, this, &LagChart::loadRecorded);
}

int LagChart::seconds() const
{
    return stretchSeconds.at(m_stretches->checkedId());
}

void LagChart::showGroup(const WatchedGroup& group, const QString& topic, double recordSize)
{
    m_points = group.history.points(topic);
    m_recordSize = recordSize;
    if (m_group != group.lag.group.name || m_topic != topic) {
        m_group = group.lag.group.name;
        m_topic = topic;
        m_recorded.clear();
        m_loadedAt = {};
    }
    if (Clock::now() - m_loadedAt > std::chrono::minutes(5)) {
        loadRecorded();
    }
    draw();
}

void LagChart::loadRecorded()
{
    m_loadedAt = Clock::now();
    m_loading.run(
        [path = m_workspace.history().path(), group = m_group, topic = m_topic,
         spanMs = seconds() * 1000LL](const std::stop_token&) {
            // The History page reports a history that cannot be read.
            return readSeries(path, lagMeasureFor(topic), group, Clock::epochMs() - spanMs, Clock::epochMs())
                .value_or(RecordedSeries())
                .line(true, topic);
        },
        [this](std::vector<std::pair<qint64, double>> recorded) {
            m_recorded = std::move(recorded);
            draw();
        });
}

void LagChart::draw()
{
    const bool bytes = m_units->checkedId() == 1;
    const auto inUnit = [&](double rate) { return bytes && rate != 0 ? rate * m_recordSize : rate; };
    HistoryPlot::Content lag{
        .unit = m_dialect.text(Phrase::LagUnit),
        .lines = {{m_dialect.text(Phrase::Lag), 3}, {m_dialect.text(Phrase::IncompleteLag), 3, Qt::DotLine}}};
    HistoryPlot::Content rates{
        bytes ? "est. bytes/s" : "msg/s", bytes, {}, {{"Consumed", 0}, {"Produced", 1, Qt::DashLine}}};
    const qint64 nowMs = Clock::epochMs();
    const double liveFrom = m_points.empty() ? nowMs / 1000.0 : m_points.front().seconds;
    for (const auto& [ms, value] : m_recorded) {
        if (ms / 1000.0 < liveFrom - 30) {
            lag.times.push_back(ms / 1000.0);
            lag.lines[0].values.push_back(value);
            lag.lines[1].values.push_back(unknownNumber);
        }
    }
    lag.recordedCount = lag.times.size();
    lag.events = m_workspace.history().eventsOf(m_topic, m_group, nowMs - seconds() * 1000LL);
    if (m_stretches->checkedId() > 0) {
        lag.range = {nowMs - seconds() * 1000LL, nowMs};
    }
    for (const LagPoint& point : m_points) {
        rates.times.push_back(point.seconds);
        lag.times.push_back(point.seconds);
        lag.lines[0].values.push_back(point.complete ? point.lag : unknownNumber);
        lag.lines[1].values.push_back(point.complete ? unknownNumber : point.lag);
        rates.lines[0].values.push_back(inUnit(point.pace.consume));
        rates.lines[1].values.push_back(inUnit(point.pace.produce));
    }
    m_lag->setContent(std::move(lag));
    m_rates->setContent(std::move(rates));
}

} // namespace topicscope
