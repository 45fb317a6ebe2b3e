#pragma once

#include <QWidget>

#include <vector>

namespace topicscope {

/// Bars of records for each partition or reader: one series, or predicted beside observed.
class SpreadChart : public QWidget {
    Q_OBJECT

public:
    struct Bars {
        std::vector<std::int64_t> predicted;
        /// Empty until there is something to compare. A negative count is unknown.
        std::vector<std::int64_t> observed;
        /// The top of the scale, so that adjacent charts can share a scale. 0 fits the scale to this chart.
        std::int64_t top = 0;
        /// What a bar stands for.
        QString unit = "Partition";
        /// The names of the two series.
        QStringList names{"Predicted", "Observed"};
        /// Whether the heights are bytes, and not records.
        bool inBytes = false;
    };

    /// A labelled chart has axis titles and a legend.
    SpreadChart(const QString& name, bool labelled);

    void setBars(Bars bars);
    [[nodiscard]] const Bars& bars() const { return m_bars; }

private:
    class BarPlot;

    Bars m_bars;
    BarPlot* m_plot;
};

} // namespace topicscope
