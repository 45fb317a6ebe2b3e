#pragma once

#include "widgets/rates/time_plot.h"

namespace topicscope {

/// Partitions against time. Where several share a pixel the highest rate is drawn, so a hot one never vanishes.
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
