#include "widgets/lab/flow_diagram.h"

#include "widgets/shared/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace topicscope {
namespace {

/// More lines than this merge into a block anyway, so only an evenly spaced subset is drawn.
constexpr size_t mostLines = 1500;

void paintBox(QPainter& painter, const QRectF& box, const QString& text, const QColor& color, Qt::PenStyle outline)
{
    const Theme& theme = Theme::current();
    if (box.height() < painter.fontMetrics().height() - 2) {
        painter.fillRect(box, outline == Qt::SolidLine ? color : theme.border);
        return;
    }
    painter.setPen(QPen(color, 1, outline));
    painter.setBrush(blend(theme.surface, color, outline == Qt::SolidLine ? 0.14 : 0));
    painter.drawRoundedRect(box, 3, 3);
    painter.setPen(outline == Qt::SolidLine ? theme.text : theme.muted);
    painter.drawText(box, Qt::AlignCenter, text);
}

} // namespace

FlowDiagram::FlowDiagram()
{
    setObjectName("flows");
    setAccessibleName("Which subtask writes to which partition");
    setMouseTracking(true);
    setMinimumHeight(fontMetrics().height() * 10);
}

void FlowDiagram::setFlows(FlinkFlows flows, const FlinkSink& sink)
{
    m_flows = std::move(flows);
    m_sink = sink;
    update();
}

int FlowDiagram::partitions() const
{
    return m_flows.prediction ? static_cast<int>(m_flows.prediction->counts.size()) : 0;
}

QRectF FlowDiagram::box(int index, int count, double left) const
{
    const double line = fontMetrics().height();
    const double room = height() - line - 6;
    const double step = room / count;
    const double boxHeight = std::min(line + 8, step > 5 ? step - 3 : step);
    return {left, line + 6 + (index + 0.5) * step - boxHeight / 2, 13.0 * fontMetrics().horizontalAdvance('0'),
            boxHeight};
}

QRectF FlowDiagram::subtaskBox(int subtask) const
{
    return box(subtask, m_sink.parallelism, 1);
}

QRectF FlowDiagram::partitionBox(int partition) const
{
    return box(partition, partitions(), width() * 0.48);
}

void FlowDiagram::mouseMoveEvent(QMouseEvent* event)
{
    const auto pointed = [&](int count, const auto& boxOf) {
        for (int index = 0; index < count; ++index) {
            if (boxOf(index).adjusted(0, -1, 0, 1).contains(event->position())) {
                return index;
            }
        }
        return -1;
    };
    const std::pair now(pointed(m_sink.parallelism, [this](int i) { return subtaskBox(i); }),
                        pointed(partitions(), [this](int i) { return partitionBox(i); }));
    if (now != std::pair(m_pointedSubtask, m_pointedPartition)) {
        std::tie(m_pointedSubtask, m_pointedPartition) = now;
        update();
    }
}

void FlowDiagram::leaveEvent(QEvent* /*event*/)
{
    m_pointedSubtask = m_pointedPartition = -1;
    update();
}

void FlowDiagram::paintEvent(QPaintEvent* /*event*/)
{
    if (partitions() == 0) {
        return;
    }
    const Theme& theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.muted);
    const int baseline = fontMetrics().ascent();
    painter.drawText(0, baseline, format::counted(m_sink.parallelism, "subtask"));
    painter.drawText(qRound(partitionBox(0).left()), baseline, format::counted(partitions(), "partition"));
    painter.drawText(qRound(partitionBox(0).right()) + 10, baseline, m_flows.prediction->inBytes ? "Bytes" : "Records");
    paintFlows(painter);
    for (int subtask = 0; subtask < m_sink.parallelism; ++subtask) {
        const auto next = m_flows.flows.lower_bound({subtask, 0});
        const bool writes = next != m_flows.flows.end() && next->first.first == subtask;
        paintBox(painter, subtaskBox(subtask), QString("subtask %1").arg(subtask),
                 writes ? theme.series(subtask) : theme.muted, writes ? Qt::SolidLine : Qt::DashLine);
    }
    paintPartitions(painter);
}

void FlowDiagram::paintFlows(QPainter& painter) const
{
    std::vector<std::pair<std::pair<int, int>, std::int64_t>> shown;
    std::int64_t most = 1;
    for (const auto& flow : m_flows.flows) {
        most = std::max(most, flow.second);
        if ((m_pointedSubtask < 0 && m_pointedPartition < 0) || flow.first.first == m_pointedSubtask ||
            flow.first.second == m_pointedPartition) {
            shown.emplace_back(flow);
        }
    }
    const bool crowded = shown.size() > 200;
    painter.setBrush(Qt::NoBrush);
    for (size_t i = 0; i < shown.size(); i += (shown.size() / mostLines) | 1) {
        const auto& [flow, records] = shown[i];
        const QRectF source = subtaskBox(flow.first);
        const QRectF target = partitionBox(flow.second);
        const double middle = (source.right() + target.left()) / 2;
        QPainterPath path({source.right(), source.center().y()});
        path.cubicTo(middle, source.center().y(), middle, target.center().y(), target.left(), target.center().y());
        QColor color = Theme::current().series(flow.first);
        color.setAlpha(crowded ? 90 : 170);
        painter.setPen(QPen(color, crowded ? 0 : 1 + 4.0 * records / most, Qt::SolidLine, Qt::FlatCap));
        painter.drawPath(path);
    }
}

void FlowDiagram::paintPartitions(QPainter& painter) const
{
    const Theme& theme = Theme::current();
    const auto& loads = m_flows.prediction->loads;
    const double most = Load::of(loads).most;
    for (int partition = 0; partition < partitions(); ++partition) {
        const QRectF place = partitionBox(partition);
        const bool idle = m_flows.prediction->counts[partition] == 0;
        const QString load = format::amount(loads[partition], m_flows.prediction->inBytes);
        const bool unseen = partition >= partitions() - m_flows.unseenPartitions;
        paintBox(painter, place, QString("partition %1").arg(partition), idle ? theme.muted : theme.accent,
                 idle ? Qt::DashLine : Qt::SolidLine);

        const QRectF rest(place.right() + 10, place.top(), width() - place.right() - 10, place.height());
        painter.fillRect(QRectF(rest.topLeft(), QSizeF(rest.width() * loads[partition] / most, rest.height())),
                         blend(theme.surface, theme.accent, 0.25));
        if (unseen) {
            painter.fillRect(rest, blend(theme.surface, theme.warning, 0.12));
        }
        // If the rows are too thin for a label each, only every few rows are labelled.
        const int every = static_cast<int>(1.3 * fontMetrics().height() * partitions() / height()) + 1;
        if (place.height() < fontMetrics().height() - 2 && partition % every == 0) {
            painter.setPen(unseen ? theme.warning : theme.text);
            painter.drawText(rest.adjusted(4, 0, 0, 0), Qt::AlignVCenter | Qt::TextDontClip,
                             QString("P%1: %2").arg(partition).arg(unseen ? "added later" : load));
        } else if (place.height() >= fontMetrics().height() - 2) {
            painter.setPen(idle ? theme.warning : theme.text);
            QString caption;
            if (unseen) {
                caption = "▲ added later: unused until a restart";
            } else if (idle) {
                caption = "▲ idle";
            } else {
                caption = load;
            }
            painter.drawText(rest.adjusted(4, 0, 0, 0), Qt::AlignVCenter, caption);
        }
    }
}

} // namespace topicscope
