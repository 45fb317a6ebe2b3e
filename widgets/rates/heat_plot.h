#pragma once

#include "widgets/rates/time_plot.h"

namespace topicscope {

/// A heat map of partitions over time. A shared pixel shows the highest rate, so a hot partition never vanishes.
class HeatPlot : public TimePlot {
public:
    HeatPlot(const RateView& view, Listener listener);

protected:
    void populate() override;
    [[nodiscard]] std::pair<const RateSlice*, int> pick(double time, double value) const override;

private:
    [[nodiscard]] int partitionsPerRow() const;
    void frameSelected();

    QCPColorMap* m_map;
    QCPColorScale* m_scale;
    QCPItemRect* m_frame;
};

} // namespace topicscope
