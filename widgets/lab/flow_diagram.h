#pragma once

#include "models/lab/analysis.h"

#include <QWidget>

namespace topicscope {

/// Draws which subtask writes to which partition. Hovering over a subtask or a partition highlights its lines.
class FlowDiagram : public QWidget {
    Q_OBJECT

public:
    FlowDiagram();

    void setFlows(FlinkFlows flows, const FlinkSink& sink);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    [[nodiscard]] int partitions() const;
    [[nodiscard]] QRectF subtaskBox(int subtask) const;
    [[nodiscard]] QRectF partitionBox(int partition) const;
    [[nodiscard]] QRectF box(int index, int count, double left) const;
    void paintFlows(QPainter& painter) const;
    void paintPartitions(QPainter& painter) const;

    FlinkFlows m_flows;
    FlinkSink m_sink;
    int m_pointedSubtask = -1;
    int m_pointedPartition = -1;
};

} // namespace topicscope
