#include "widgets/shared/history_plot.h"

#include "models/base/clock.h"
#include "widgets/shared/theme.h"

namespace topicscope {

HistoryPlot::HistoryPlot(const QString& accessibleName, double gapSeconds) : m_gapSeconds(gapSeconds)
{
    setAccessibleName(accessibleName);
    setMouseTracking(true);
    putLegendOnTop();
    axisRect()->setMinimumMargins({0, 6, 15, 0});
    const auto ticker = QSharedPointer<QCPAxisTickerDateTime>::create();
    ticker->setDateTimeFormat("HH:mm:ss");
    ticker->setTickCount(3);
    xAxis->setTicker(ticker);
}

void HistoryPlot::setContent(Content content)
{
    m_content = std::move(content);
    while (graphCount() < std::ssize(m_content.lines)) {
        addGraph();
    }
    yAxis->setLabel(m_content.unit);
    yAxis->setTicker(m_content.inBytes ? byteTicker() : amountTicker());
    yAxis->ticker()->setTickCount(3);
    redraw();
}

void HistoryPlot::populate()
{
    const std::vector<double>& times = m_content.times;
    double highest = 4;
    for (int index = 0; index < graphCount(); ++index) {
        const Line& line = m_content.lines[index];
        QVector<QCPGraphData> points;
        for (size_t i = 0; i < times.size(); ++i) {
            if (i > 0 && times[i] - times[i - 1] > m_gapSeconds) {
                points.append({times[i - 1], unknownNumber});
            }
            points.append({times[i], line.values[i]});
        }
        const Load load = Load::of(line.values);
        highest = std::max(highest, load.most);
        graph(index)->setName(line.name);
        graph(index)->data()->set(points, true);
        graph(index)->setPen(QPen(Theme::current().series(line.colour), lineWidth(std::ssize(times)), line.style));
        std::ignore = index == 0 || load.known > 0 ? graph(index)->addToLegend() : graph(index)->removeFromLegend();
    }
    // The axis ends at the present, so that a line whose readings have stopped falls behind it.
    const double now = static_cast<double>(Clock::epochMs()) / 1000;
    xAxis->setRange(std::min(now - 60, times.empty() ? now : times.front()), now);
    yAxis->setRange(0, 1.1 * highest);
}

void HistoryPlot::mouseMoveEvent(QMouseEvent* event)
{
    const auto time = std::ranges::lower_bound(m_content.times, xAxis->pixelToCoord(event->pos().x()));
    QStringList lines;
    for (const Line& line : m_content.lines) {
        if (const double value =
                time == m_content.times.end() ? unknownNumber : line.values[time - m_content.times.begin()];
            !std::isnan(value)) {
            lines.append(line.name + ": " +
                         (m_content.inBytes ? format::bytes(value) : format::count(std::llround(value))));
        }
    }
    if (!lines.isEmpty()) {
        lines.prepend(QDateTime::fromSecsSinceEpoch(std::llround(*time)).toString("HH:mm:ss"));
    }
    QToolTip::showText(event->globalPosition().toPoint(), format::tooltip(lines.join('\n')), this);
}

} // namespace topicscope
