#include "widgets/shared/chart_marks.h"

#include "widgets/shared/theme.h"

namespace topicscope {
namespace {

/// Marks closer than this, in pixels, are drawn as one.
constexpr double markReach = 6;

} // namespace

ChartMarks::ChartMarks(Plot* plot) : QCPLayerable(plot, "axes") {}

void ChartMarks::setEvents(const std::vector<Event>& events)
{
    m_events.clear();
    std::ranges::copy_if(events, std::back_inserter(m_events), [this](const Event& event) {
        return event.isMarked() && parentPlot()->xAxis->range().contains(event.ms / 1000.0);
    });
}

double ChartMarks::pixelOf(const Event& event) const
{
    return parentPlot()->xAxis->coordToPixel(event.ms / 1000.0);
}

QString ChartMarks::textAt(int x) const
{
    constexpr qsizetype mostLines = 8;
    QStringList lines;
    for (const Event& event : m_events) {
        if (std::abs(pixelOf(event) - x) <= markReach) {
            lines.append(QDateTime::fromMSecsSinceEpoch(event.ms).toString("HH:mm:ss") + "  " + event.text);
        }
    }
    return lines.mid(0, mostLines).join('\n') + (lines.size() > mostLines ? "\n…" : "");
}

QStringList ChartMarks::texts() const
{
    QStringList all;
    std::ranges::transform(m_events, std::back_inserter(all), &Event::text);
    return all;
}

void ChartMarks::draw(QCPPainter* painter)
{
    const Theme& theme = Theme::current();
    const QRect area = parentPlot()->axisRect()->rect();
    const QFontMetrics metrics = parentPlot()->fontMetrics();
    painter->setFont(parentPlot()->font());
    double freeFrom = area.left();
    for (auto first = m_events.begin(); first != m_events.end();) {
        const double x = std::round(pixelOf(*first)) + 0.5;
        const auto last =
            std::find_if(first, m_events.end(), [&](const Event& event) { return pixelOf(event) > x + markReach; });
        painter->setPen(QPen(theme.muted, 1, Qt::DotLine));
        painter->drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
        painter->setPen(Qt::NoPen);
        painter->setBrush(theme.text);
        painter->drawPolygon(QPolygonF({{x - 4, 1.0 * area.top()}, {x + 4, 1.0 * area.top()}, {x, area.top() + 7.0}}));

        // A label goes to the right of its mark if the next mark leaves room, and else to the left.
        const Event& main = *std::ranges::min_element(first, last, {}, &Event::kind);
        const QString label = (main.kind == EventKind::Broker ? main.text : main.title()) +
                              (last - first > 1 ? QString(" +%1").arg(last - first - 1) : "");
        const double width = metrics.horizontalAdvance(label) + 4;
        const bool fitsRight =
            x + markReach + width < (last == m_events.end() ? area.right() : pixelOf(*last) - markReach);
        const QRectF box(fitsRight ? x + markReach : x - markReach - width, area.top(), width, metrics.height());
        if (box.left() >= freeFrom) {
            painter->fillRect(box, theme.surface);
            painter->setPen(theme.text);
            painter->drawText(box, Qt::AlignCenter, label);
        }
        freeFrom = std::max(box.right(), x + markReach);
        first = last;
    }
}

} // namespace topicscope
