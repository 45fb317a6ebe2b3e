#include "widgets/rates/line_plot.h"

#include "models/rates/hot_line.h"
#include "widgets/shared/theme.h"

namespace topicscope {

LinePlot::LinePlot(const RateView& view, Listener listener)
    : TimePlot(view, std::move(listener)), m_hotLabel(new QCPItemText(this)), m_selectedLabel(new QCPItemText(this))
{
    setObjectName("lines");
    setAccessibleName("Rate of each partition over time");
    m_hotLabel->setObjectName("hotLabel");
    for (QCPItemText* label : {m_selectedLabel, m_hotLabel}) {
        label->setLayer("axes");
        label->setPadding({5, 1, 5, 1});
        label->setClipToAxisRect(false);
    }
    putLegendOnTop();
}

void LinePlot::chooseLines()
{
    std::vector<int> wanted(view().partitions());
    std::iota(wanted.begin(), wanted.end(), 0);
    if (wanted.size() <= Theme::seriesCount) {
        m_lines = wanted;
        return;
    }
    std::vector<double> totals(wanted.size());
    for (const RateSlice& slice : view().visible()) {
        for (size_t i = 0; i < std::min(totals.size(), slice.rates.size()); ++i) {
            totals[i] += slice.rates[i] > 0 ? slice.rates[i] * slice.frame->spanMs : 0;
        }
    }
    // Favour lines already shown, or similarly busy partitions would swap in and out at every sample.
    for (const int partition : m_lines) {
        if (partition >= 0 && partition < std::ssize(totals)) {
            totals[partition] *= 1.2;
        }
    }
    std::ranges::partial_sort(wanted, wanted.begin() + Theme::seriesCount, {}, [&](int partition) {
        return std::tuple(partition != view().selected, -totals[partition], partition);
    });
    wanted.resize(Theme::seriesCount);
    m_lines.resize(Theme::seriesCount, -1);
    for (int& line : m_lines) {
        line = std::erase(wanted, line) > 0 ? line : -1;
    }
    // A partition gets the colour that it would have on a smaller topic, if that colour is free.
    std::erase_if(wanted, [this](int partition) {
        int& home = m_lines[partition % Theme::seriesCount];
        home = home < 0 ? partition : home;
        return home == partition;
    });
    for (const int partition : wanted) {
        *std::ranges::find(m_lines, -1) = partition;
    }
}

void LinePlot::orderLegend()
{
    std::map<int, QCPGraph*> byPartition;
    for (int i = 0; i < graphCount(); ++i) {
        byPartition[m_lines[i]] = graph(i);
    }
    legend->clearItems();
    for (const auto& [partition, line] : byPartition) {
        line->addToLegend();
    }
}

void LinePlot::populate()
{
    yAxis->setLabel(view().unit());
    yAxis->setTicker(view().bytes ? byteTicker() : amountTicker());
    const Theme& theme = Theme::current();
    const std::vector<int> before = m_lines;
    chooseLines();
    while (graphCount() > std::ssize(m_lines)) {
        removeGraph(graphCount() - 1);
    }
    while (graphCount() < std::ssize(m_lines)) {
        addGraph();
    }
    if (m_lines != before) {
        orderLegend();
    }

    const auto slices = view().visible();
    const auto [hot, hotText] = findHotLine(slices, view().partitions());
    showLabel(*m_hotLabel, hot, hotText, slices);
    showLabel(*m_selectedLabel, view().selected == hot ? -1 : view().selected, QString("P%1").arg(view().selected),
              slices);
    double highest = 0;
    for (int i = 0; i < graphCount(); ++i) {
        const int partition = m_lines[i];
        QVector<QCPGraphData> points;
        points.reserve(std::ssize(slices));
        for (const RateSlice& slice : slices) {
            const double time = slice.frame->endMs / 1000.0;
            if (!points.isEmpty() && time - points.last().key > 2.5 * slice.frame->spanMs / 1000) {
                points.append({points.last().key, unknownNumber});
            }
            points.append({time, slice.rate(partition)});
            highest = std::fmax(highest, slice.rate(partition));
        }
        graph(i)->data()->set(points, true);
        graph(i)->setName("P" + QString::number(partition));
        // Adaptive sampling would bridge short gaps.
        graph(i)->setAdaptiveSampling(false);
        const bool selected = partition == view().selected;
        const bool faded = view().selected >= 0 && !selected;
        const double usual = lineWidth(std::ssize(points));
        // A line of many points stays one pixel wide, which is far quicker to draw.
        const double width = partition == hot && usual > 1 ? 2.2 : usual;
        graph(i)->setPen(QPen(blend(theme.series(i), theme.surface, faded ? 0.6 : 0), selected ? 2.5 : width));
    }
    yAxis->setRange(0, std::max(highest * headroom(hot >= 0 || view().selected >= 0), 1.0));
}

/// How far the axis reaches above the highest rate, as a factor. A line's label must fit below the events' labels.
double LinePlot::headroom(bool labelled) const
{
    const int rows = view().events.empty() ? 1 : 2;
    const double share = rows * (fontMetrics().height() + 4.0) / std::max(axisRect()->height(), 100);
    return labelled ? std::max(1.25, 1 / (1 - std::min(share, 0.5))) : 1.08;
}

/// The label stands above the line's highest point, where it covers nothing of that line.
void LinePlot::showLabel(QCPItemText& label, int partition, const QString& text, std::span<const RateSlice> slices)
{
    const auto line = std::ranges::find(m_lines, partition);
    const auto top = std::ranges::max_element(slices, {}, [partition](const RateSlice& slice) {
        return partition < 0 ? 0 : std::fmax(slice.rate(partition), 0.0);
    });
    label.setVisible(partition >= 0 && line != m_lines.end() && top != slices.end() && top->rate(partition) >= 0);
    if (!label.visible()) {
        return;
    }
    const Theme& theme = Theme::current();
    const double time = std::clamp(top->frame->endMs / 1000.0, view().from, view().to);
    label.setText(text);
    label.setFont(font());
    label.setColor(theme.text);
    label.setBrush(theme.surface);
    label.setPen(QPen(theme.series(static_cast<int>(line - m_lines.begin()))));
    label.setPositionAlignment(Qt::AlignBottom | (time > xAxis->range().center() ? Qt::AlignRight : Qt::AlignLeft));
    label.position->setCoords(time, top->rate(partition));
}

std::pair<const RateSlice*, int> LinePlot::pick(double time, double value) const
{
    // A point is drawn at the end of its slice, so the nearest point is up to half a slice back.
    const RateSlice* slice = view().at(time);
    if (const RateSlice* earlier = slice ? view().at(time - slice->frame->spanMs / 2000.0) : nullptr) {
        slice = earlier;
    }
    if (!slice || m_lines.empty()) {
        return {nullptr, -1};
    }
    return {slice, std::ranges::min(m_lines, {}, [&](int partition) {
                return std::fmin(std::abs(slice->rate(partition) - value), std::numeric_limits<double>::max());
            })};
}

} // namespace topicscope
