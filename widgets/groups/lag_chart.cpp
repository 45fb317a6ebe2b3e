#include "widgets/groups/lag_chart.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/plot.h"
#include "widgets/shared/theme.h"

#include <QToolTip>

namespace topicscope {
namespace {

struct Line {
    QString name;
    int colour = 0;
    Qt::PenStyle style = Qt::SolidLine;
    double (*value)(const LagPoint&) = nullptr;
};

/// Longer than any pause between readings while a group is watched.
constexpr double gapSeconds = 45;

} // namespace

class LagChart::HistoryPlot : public Plot {
public:
    HistoryPlot(const std::deque<LagPoint>& points, const QString& title, std::vector<Line> lines)
        : m_points(points), m_lines(std::move(lines))
    {
        setAccessibleName(title + " over time");
        setMouseTracking(true);
        putLegendOnTop();
        axisRect()->setMinimumMargins({0, 6, 15, 0});
        const auto ticker = QSharedPointer<QCPAxisTickerDateTime>::create();
        ticker->setDateTimeFormat("HH:mm:ss");
        ticker->setTickCount(3);
        xAxis->setTicker(ticker);
        yAxis->setTicker(amountTicker());
        yAxis->ticker()->setTickCount(3);
        yAxis->setLabel(title);
        for (const Line& line : m_lines) {
            addGraph()->setName(line.name);
        }
    }

    using Plot::redraw;

protected:
    void populate() override
    {
        double highest = 4;
        for (int index = 0; index < graphCount(); ++index) {
            const Line& line = m_lines[index];
            QVector<QCPGraphData> data;
            bool drawn = index == 0;
            for (const LagPoint& point : m_points) {
                if (!data.isEmpty() && point.seconds - data.last().key > gapSeconds) {
                    data.append({data.last().key, unknownNumber});
                }
                data.append({point.seconds, line.value(point)});
                highest = std::fmax(highest, line.value(point));
                drawn = drawn || !std::isnan(line.value(point));
            }
            graph(index)->data()->set(data, true);
            graph(index)->setPen(
                QPen(Theme::current().series(line.colour), lineWidth(std::ssize(m_points)), line.style));
            std::ignore = drawn ? graph(index)->addToLegend() : graph(index)->removeFromLegend();
        }
        // The axis ends at the present, so that a line whose readings have stopped falls behind it.
        const double now = static_cast<double>(Clock::epochMs()) / 1000;
        xAxis->setRange(std::min(now - 60, m_points.empty() ? now : m_points.front().seconds), now);
        yAxis->setRange(0, 1.1 * highest);
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        const auto point =
            std::ranges::lower_bound(m_points, xAxis->pixelToCoord(event->pos().x()), {}, &LagPoint::seconds);
        QStringList lines;
        for (const Line& line : m_lines) {
            if (point != m_points.end() && !std::isnan(line.value(*point))) {
                lines.append(line.name + ": " + format::count(std::llround(line.value(*point))));
            }
        }
        if (!lines.isEmpty()) {
            lines.prepend(QDateTime::fromSecsSinceEpoch(std::llround(point->seconds)).toString("HH:mm:ss"));
        }
        QToolTip::showText(event->globalPosition().toPoint(), format::tooltip(lines.join('\n')), this);
    }

private:
    const std::deque<LagPoint>& m_points;
    std::vector<Line> m_lines;
};

LagChart::LagChart(const Dialect& dialect)
    : m_lag(new HistoryPlot(m_points, dialect.text(Phrase::LagUnit),
                            {{dialect.text(Phrase::Lag), 3, Qt::SolidLine,
                              [](const LagPoint& at) { return at.complete ? at.lag : unknownNumber; }},
                             {dialect.text(Phrase::IncompleteLag), 3, Qt::DotLine,
                              [](const LagPoint& at) { return at.complete ? unknownNumber : at.lag; }}})),
      m_rates(new HistoryPlot(m_points, "msg/s",
                              {{"Consumed", 0, Qt::SolidLine, [](const LagPoint& at) { return at.pace.consume; }},
                               {"Produced", 1, Qt::DashLine, [](const LagPoint& at) { return at.pace.produce; }}}))
{
    setObjectName("lagChart");
    setFixedHeight(fontMetrics().height() * 9);
    ui::fill(this, ui::row({m_lag, m_rates}), 0);
}

void LagChart::setPoints(const std::deque<LagPoint>& points)
{
    m_points = points;
    m_lag->redraw();
    m_rates->redraw();
}

} // namespace topicscope
