#pragma once

#include "widgets/rates/time_plot.h"

namespace topicscope {

/// A line for each partition, or for the busiest where there are more partitions than colours.
class LinePlot : public TimePlot {
public:
    LinePlot(const RateView& view, Listener listener);

protected:
    void populate() override;
    [[nodiscard]] std::pair<const RateSlice*, int> pick(double time, double value) const override;

private:
    void chooseLines();
    void orderLegend();
    [[nodiscard]] double headroom(bool labelled) const;
    void showLabel(QCPItemText& label, int partition, const QString& text, std::span<const RateSlice> slices);

    /// The partition that each graph draws. A partition keeps its graph, and so its colour, while it is shown.
    std::vector<int> m_lines;
    QCPItemText* m_hotLabel;
    QCPItemText* m_selectedLabel;
};

} // namespace topicscope
