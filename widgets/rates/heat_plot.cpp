#include "widgets/rates/heat_plot.h"

#include "widgets/shared/theme.h"

namespace topicscope {
namespace {

QCPColorGradient heatGradient()
{
    const Theme& theme = Theme::current();
    QCPColorGradient gradient;
    for (int stop = 0; stop <= 4; ++stop) {
        gradient.setColorStopAt(stop / 4.0, theme.heat(stop / 4.0));
    }
    gradient.setNanHandling(QCPColorGradient::nhNanColor);
    gradient.setNanColor(theme.unknown());
    return gradient;
}

} // namespace

HeatPlot::HeatPlot(const RateView& view, Listener listener)
    : TimePlot(view, std::move(listener)), m_map(new QCPColorMap(xAxis, yAxis)), m_scale(new QCPColorScale(this)),
      m_frame(new QCPItemRect(this))
{
    setObjectName("heatMap");
    setAccessibleName("Heat map of partitions over time");
    yAxis->setTicker(wholeNumberTicker());
    yAxis->setLabel("Partition");
    yAxis->setRangeReversed(true);
    yAxis->grid()->setVisible(false);
    plotLayout()->addElement(0, 1, m_scale);
    auto* margins = new QCPMarginGroup(this);
    axisRect()->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
    m_scale->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
    m_scale->setBarWidth(10);
    m_scale->setRangeDrag(false);
    m_scale->setRangeZoom(false);

    m_map->setColorScale(m_scale);
    m_map->setInterpolate(false);
    m_frame->setObjectName("selectedRow");
    m_frame->setLayer("axes");
}

int HeatPlot::partitionsPerRow() const
{
    const int rows = std::max(2, (height() - 50) / 2);
    return std::max(1, (view().partitions() + rows - 1) / rows);
}

void HeatPlot::frameSelected()
{
    // The selection frame keeps a margin, or it would hide a thin row.
    const double reach = std::max(0.5, 4.0 * view().partitions() / std::max(height() - 50, 1));
    m_frame->setVisible(view().selected >= 0);
    m_frame->setPen(QPen(Theme::current().text));
    m_frame->topLeft->setCoords(view().from, view().selected - reach);
    m_frame->bottomRight->setCoords(view().to, view().selected + reach);
}

void HeatPlot::populate()
{
    styleAxis(m_scale->axis());
    m_scale->setLabel(view().unit() + " (grey: unknown)");
    m_scale->axis()->setTicker(view().bytes ? byteTicker() : amountTicker());
    m_map->setGradient(heatGradient());
    const auto slices = view().visible();
    const int partitions = view().partitions();
    m_map->setVisible(slices.size() > 1 && partitions > 0);
    yAxis->setRange(-0.5, std::max(partitions, 1) - 0.5);
    frameSelected();
    if (!m_map->visible()) {
        return;
    }

    // The first slice is left out: it ends before the range, or is the baseline, which has no rates.
    const double end = slices.back().frame->endMs / 1000.0;
    // A cell shows its highest rate, so a cell wider than a sample would stretch a burst.
    const auto spanOf = [](const RateSlice& slice) { return slice.frame->spanMs / 1000.0; };
    const double step =
        std::max(spanOf(std::ranges::min(slices.subspan(1), {}, spanOf)), (view().to - view().from) / 600);
    const int columns = std::clamp(qRound((end - slices.front().frame->endMs / 1000.0) / step), 2, 1200);
    // A range names the centres of the outer cells, so it takes two rows to give a cell a height.
    const int perRow = partitionsPerRow();
    const int rows = std::max(2, (partitions + perRow - 1) / perRow);
    QCPColorMapData& cells = *m_map->data();
    cells.setSize(columns, rows);
    cells.setRange({end - (columns - 0.5) * step, end - 0.5 * step}, {perRow / 2.0 - 0.5, (rows - 0.5) * perRow - 0.5});

    // An unknown rate ranks above idle, as the partition may be hot, but below any positive rate.
    constexpr float unknownRank = std::numeric_limits<float>::min();
    std::vector<float> highest(static_cast<size_t>(columns) * rows, -1);
    for (const RateSlice& slice : slices.subspan(1)) {
        const double age = (end - slice.frame->endMs / 1000.0) / step;
        const int last = std::max(0, columns - 1 - qRound(age));
        const int first = std::clamp(columns - qRound(age + slice.frame->spanMs / 1000.0 / step), 0, last);
        for (int row = 0; row * perRow < partitions; ++row) {
            float rank = 0;
            for (int partition = row * perRow; partition < std::min((row + 1) * perRow, partitions); ++partition) {
                const float rate = slice.rate(partition);
                rank = std::max(rank, std::isnan(rate) ? unknownRank : rate);
            }
            for (int column = first; column <= last; ++column) {
                highest[column * rows + row] = std::max(highest[column * rows + row], rank);
            }
        }
    }
    for (int column = 0; column < columns; ++column) {
        for (int row = 0; row < rows; ++row) {
            const float cell = highest[column * rows + row];
            cells.setCell(column, row, cell < 0 || cell == unknownRank ? unknownRate : cell);
        }
    }
    m_map->setDataRange({0, std::max(Load::of(highest).most, 1.0)});
}

std::pair<const RateSlice*, int> HeatPlot::pick(double time, double value) const
{
    const RateSlice* slice = view().at(time);
    if (!slice || view().partitions() == 0) {
        return {nullptr, -1};
    }
    // A row may be two pixels high, so pick the busiest partition near the pointer.
    const int reach = static_cast<int>(5.0 * view().partitions() / std::max(axisRect()->height(), 1));
    const int pointed = std::clamp(qRound(value), 0, view().partitions() - 1);
    int busiest = pointed;
    for (int partition = std::max(pointed - reach, 0); partition <= pointed + reach; ++partition) {
        busiest = slice->rate(partition) > std::fmax(slice->rate(busiest), -1) ? partition : busiest;
    }
    return {slice, busiest};
}

} // namespace topicscope
