#pragma once

#include "widgets/rates/rate_view.h"
#include "widgets/shared/chart_marks.h"

namespace topicscope {

/// What the line chart and the heat map share: a time axis that zooms and pans, and pointing at a partition.
class TimePlot : public Plot {
public:
    struct Listener {
        std::function<void(double from, double to)> moved;
        /// The slice is null when the pointer is over no data.
        std::function<void(const RateSlice* slice, int partition)> pointed;
        std::function<void(const Frame& frame, int partition)> clicked;
    };

    /// The view must outlive the plot's last drawing.
    TimePlot(const RateView& view, Listener listener);
    void refresh();

protected:
    /// The slice and the partition under a point of the axes.
    [[nodiscard]] virtual std::pair<const RateSlice*, int> pick(double time, double value) const = 0;
    [[nodiscard]] const RateView& view() const { return m_view; }

    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] std::pair<const RateSlice*, int> underPointer() const;
    void point();
    /// Returns the text of each mark.
    QStringList markGrowth();
    void markPast();

    const RateView& m_view;
    Listener m_listener;
    QCPItemStraightLine* m_cursor;
    ChartMarks* m_events;
    std::vector<QCPAbstractItem*> m_marks;
    std::optional<QPoint> m_pointer;
    QPoint m_pressed;
    bool m_following = false;
};

} // namespace topicscope
