#include "widgets/rates/time_plot.h"

#include "widgets/shared/theme.h"
#include "widgets/shared/time_range.h"

namespace topicscope {
namespace {

constexpr double shortestSeconds = 5;
constexpr double longestSeconds = TimeRangeBar::longestSeconds;

} // namespace

TimePlot::TimePlot(const RateView& view, Listener listener)
    : m_view(view), m_listener(std::move(listener)), m_cursor(new QCPItemStraightLine(this)),
      m_events(new ChartMarks(this))
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    axisRect()->setRangeDrag(Qt::Horizontal);
    axisRect()->setRangeZoom(Qt::Horizontal);
    m_cursor->setLayer("overlay");
    m_cursor->setVisible(false);

    connect(xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, [this](const QCPRange& range) {
        if (!m_following) {
            const double half = std::clamp(range.size(), shortestSeconds, longestSeconds) / 2;
            m_listener.moved(range.center() - half, range.center() + half);
        }
    });
}

void TimePlot::refresh()
{
    m_following = true;
    setTimeRange(m_view.from, m_view.to, 5);
    m_following = false;
    for (QCPAbstractItem* mark : std::exchange(m_marks, {})) {
        removeItem(mark);
    }
    m_events->setEvents(m_view.events);
    markPast();
    setAccessibleDescription((markGrowth() + m_events->texts()).join(", "));
    redraw();
    if (m_pointer) {
        point();
    }
}

/// Draws a band below each stretch whose rates were not polled live.
void TimePlot::markPast()
{
    const Theme& theme = Theme::current();
    const auto slices = m_view.visible();
    for (auto first = slices.begin(); first != slices.end();) {
        const RateSource source = first->frame->source;
        const auto last = std::find_if(first, slices.end(),
                                       [source](const RateSlice& slice) { return slice.frame->source != source; });
        const double from = std::max(first->frame->startMs() / 1000.0, m_view.from);
        const double to = std::min(last[-1].frame->endMs / 1000.0, m_view.to);
        first = last;
        if (source == RateSource::Live || from >= to) {
            continue;
        }
        auto* shade = new QCPItemRect(this);
        shade->setObjectName(source == RateSource::Timestamps ? "fromTimestamps" : "fromHistory");
        shade->setPen(Qt::NoPen);
        shade->setBrush(QBrush(blend(theme.surface, theme.muted, 0.55),
                               source == RateSource::Timestamps ? Qt::BDiagPattern : Qt::SolidPattern));
        shade->setClipToAxisRect(false);
        for (const auto& [corner, time] : {std::pair(shade->topLeft, from), std::pair(shade->bottomRight, to)}) {
            corner->setTypeY(QCPItemPosition::ptAxisRectRatio);
            corner->setCoords(time, corner == shade->topLeft ? 1 : 1 + 7.0 / std::max(axisRect()->height(), 70));
        }
        m_marks.push_back(shade);
    }
}

/// Detects added partitions from the rates themselves, so that growth by any client is marked.
QStringList TimePlot::markGrowth()
{
    const Theme& theme = Theme::current();
    const auto slices = m_view.visible();
    QStringList texts;
    for (size_t i = 1; i < slices.size(); ++i) {
        const auto before = std::ssize(slices[i - 1].rates);
        const auto after = std::ssize(slices[i].rates);
        if (before == 0 || after <= before) {
            continue;
        }
        const double time = slices[i - 1].frame->endMs / 1000.0;
        auto* line = new QCPItemStraightLine(this);
        line->setPen(QPen(theme.text, 1, Qt::DashDotLine));
        line->point1->setCoords(time, 0);
        line->point2->setCoords(time, 1);
        auto* label = new QCPItemText(this);
        label->setText(texts.emplace_back(QString("%1 → %2 partitions").arg(before).arg(after)));
        label->setFont(font());
        label->setColor(theme.text);
        label->setBrush(theme.surface);
        label->setPadding({4, 1, 4, 1});
        label->setPositionAlignment(Qt::AlignTop | (time > xAxis->range().center() ? Qt::AlignRight : Qt::AlignLeft));
        label->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
        // The top row is left to the events, among them our own change that added these partitions.
        const qsizetype row = 1 + (texts.size() - 1) % 3;
        label->position->setCoords(time, row * (fontMetrics().height() + 2.0) / std::max(axisRect()->height(), 70));
        label->setLayer("axes");
        line->setLayer("axes");
        m_marks.insert(m_marks.end(), {line, label});
    }
    return texts;
}

void TimePlot::mouseMoveEvent(QMouseEvent* event)
{
    // A click that slips by a pixel is no drag, and must not pause the chart.
    if (!event->buttons() || (event->pos() - m_pressed).manhattanLength() > 3) {
        Plot::mouseMoveEvent(event);
    }
    m_pointer = event->pos();
    QToolTip::showText(event->globalPosition().toPoint(), format::tooltip(m_events->textAt(event->pos().x())), this);
    point();
}

void TimePlot::mousePressEvent(QMouseEvent* event)
{
    m_pressed = event->pos();
    Plot::mousePressEvent(event);
}

void TimePlot::mouseReleaseEvent(QMouseEvent* event)
{
    Plot::mouseReleaseEvent(event);
    m_pointer = event->pos();
    if (const auto [slice, partition] = underPointer(); slice && (event->pos() - m_pressed).manhattanLength() <= 3) {
        m_listener.clicked(*slice->frame, partition);
    }
}

void TimePlot::leaveEvent(QEvent* /*event*/)
{
    m_pointer.reset();
    point();
}

void TimePlot::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        xAxis->scaleRange(0.8);
        break;
    case Qt::Key_Minus:
        xAxis->scaleRange(1.25);
        break;
    case Qt::Key_Left:
        xAxis->moveRange(-xAxis->range().size() / 10);
        break;
    case Qt::Key_Right:
        xAxis->moveRange(xAxis->range().size() / 10);
        break;
    default:
        event->ignore();
    }
}

std::pair<const RateSlice*, int> TimePlot::underPointer() const
{
    if (!m_pointer || !axisRect()->rect().contains(*m_pointer)) {
        return {nullptr, -1};
    }
    return pick(xAxis->pixelToCoord(m_pointer->x()), yAxis->pixelToCoord(m_pointer->y()));
}

void TimePlot::point()
{
    const auto [slice, partition] = underPointer();
    m_cursor->setVisible(slice != nullptr);
    if (slice) {
        const double time = xAxis->pixelToCoord(m_pointer->x());
        m_cursor->setPen(QPen(Theme::current().muted, 0, Qt::DashLine));
        m_cursor->point1->setCoords(time, 0);
        m_cursor->point2->setCoords(time, 1);
    }
    m_cursor->layer()->replot();
    m_listener.pointed(slice, partition);
}

} // namespace topicscope
