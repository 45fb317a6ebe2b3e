#include "widgets/groups/lag_chart.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/history_plot.h"

namespace topicscope {
namespace {

/// Longer than any pause between readings while a group is watched.
constexpr double gapSeconds = 45;

} // namespace

LagChart::LagChart(const Dialect& dialect)
    : m_dialect(dialect), m_lag(new HistoryPlot(dialect.text(Phrase::LagUnit) + " over time", gapSeconds)),
      m_rates(new HistoryPlot("Rates over time", gapSeconds))
{
    setObjectName("lagChart");
    setFixedHeight(fontMetrics().height() * 9);
    ui::fill(this, ui::row({{m_lag, 1}, {m_rates, 1}}), 0);
    // The switch shares the strip above the axes with the legend.
    QBoxLayout* corner = ui::row({});
    m_units = ui::addSegments(corner, "lagUnit", {"Messages", "Bytes"}, this);
    m_units->button(1)->setToolTip("An estimate: the rates times the present size of the topics' records.");
    corner->addStretch();
    ui::fill(m_rates, ui::column({corner, {}}), 1);
    m_rates->axisRect()->setMinimumMargins({0, 12, 15, 0});
    connect(m_units, &QButtonGroup::idClicked, this, &LagChart::draw);
}

void LagChart::setPoints(const std::deque<LagPoint>& points, double recordSize)
{
    m_points = points;
    m_recordSize = recordSize;
    draw();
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
    for (const LagPoint& point : m_points) {
        lag.times.push_back(point.seconds);
        lag.lines[0].values.push_back(point.complete ? point.lag : unknownNumber);
        lag.lines[1].values.push_back(point.complete ? unknownNumber : point.lag);
        rates.lines[0].values.push_back(inUnit(point.pace.consume));
        rates.lines[1].values.push_back(inUnit(point.pace.produce));
    }
    rates.times = lag.times;
    m_lag->setContent(std::move(lag));
    m_rates->setContent(std::move(rates));
}

} // namespace topicscope
