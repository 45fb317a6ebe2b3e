#include "widgets/shared/history_plot.h"

#include "models/base/clock.h"
#include "widgets/shared/theme.h"

namespace topicscope {

HistoryPlot::HistoryPlot(const QString& accessibleName, double gapSeconds)
    : m_gapSeconds(gapSeconds), m_marks(new ChartMarks(this))
{
    setAccessibleName(accessibleName);
    setMouseTracking(true);
    putLegendOnTop();
    axisRect()->setMinimumMargins({0, 6, 15, 0});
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
            // The last recorded point stands for the middle of a minute.
            if (i > 0 && i >= m_content.recordedCount &&
                times[i] - times[i - 1] > m_gapSeconds + (i == m_content.recordedCount ? 60 : 0)) {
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
    if (const auto& range = m_content.range) {
        setTimeRange(range->fromMs / 1000.0, range->toMs / 1000.0, 3);
    } else {
        setTimeRange(std::min(now - 60, times.empty() ? now : times.front()), now, 3);
    }
    m_marks->setEvents(m_content.events);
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
    if (const QString marked = m_marks->textAt(event->pos().x()); !marked.isEmpty()) {
        lines.append(marked);
    }
    QToolTip::showText(event->globalPosition().toPoint(), format::tooltip(lines.join('\n')), this);
}

} // namespace topicscope
