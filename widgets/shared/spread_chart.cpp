#include "widgets/shared/spread_chart.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/plot.h"
#include "widgets/shared/theme.h"

#include <QToolTip>

namespace topicscope {

class SpreadChart::BarPlot : public Plot {
public:
    BarPlot(const Bars& bars, bool labelled)
        : m_bars(bars), m_labelled(labelled), m_predicted(new QCPBars(xAxis, yAxis)),
          m_observed(new QCPBars(xAxis, yAxis)), m_mean(new QCPItemStraightLine(this))
    {
        setMouseTracking(true);
        xAxis->setTicker(wholeNumberTicker());
        if (labelled) {
            putLegendOnTop();
            m_predicted->addToLegend();
            m_observed->addToLegend();
        } else {
            axisRect()->setMinimumMargins({0, 8, 4, 0});
        }
    }

    using Plot::redraw;

protected:
    void populate() override
    {
        const Theme& theme = Theme::current();
        const auto count = static_cast<int>(m_bars.predicted.size());
        const bool paired = !m_bars.observed.empty();
        m_predicted->setName(m_bars.names[0]);
        m_observed->setName(m_bars.names[1]);
        legend->setVisible(m_labelled && paired);
        const double width = perBar() * (paired ? 0.4 : 0.8);
        fill(m_predicted, m_bars.predicted, paired ? -width / 2 : 0, width);
        fill(m_observed, m_bars.observed, width / 2, width);
        // Beside the solid observed bars the predicted ones are hollow, so colour is not the only difference.
        m_predicted->setPen(paired ? QPen(theme.series(0)) : Qt::NoPen);
        m_predicted->setBrush(paired ? blend(theme.surface, theme.series(0), 0.25) : theme.series(0));
        m_observed->setPen(Qt::NoPen);
        m_observed->setBrush(theme.series(1));

        const Load load = Load::of(m_bars.predicted);
        m_mean->setVisible(load.sum > 0);
        m_mean->setPen(QPen(theme.muted, 1, Qt::DashLine));
        m_mean->point1->setCoords(0, load.sum / std::max(count, 1));
        m_mean->point2->setCoords(1, load.sum / std::max(count, 1));
        yAxis->setTicker(m_bars.inBytes ? byteTicker() : amountTicker());
        yAxis->ticker()->setTickCount(m_labelled ? 4 : 3);
        const QString measure = m_bars.inBytes ? "Bytes" : "Records";
        yAxis->setLabel(m_labelled ? measure : "");
        xAxis->setLabel(m_labelled ? m_bars.unit + " (dashed: an even spread)" : "Partition (dashed: even)");
        for (QCPAxis* axis : {xAxis, yAxis}) {
            axis->setVisible(count > 0);
        }
        int pixelsPerTick = 26;
        if (count > 100) {
            pixelsPerTick = 70;
        } else if (count > 10) {
            pixelsPerTick = 36;
        }
        xAxis->ticker()->setTickCount(std::max(2, this->width() / pixelsPerTick));
        xAxis->setRange(-0.6, std::max(count, 1) - 0.4);
        yAxis->setRange(0, 1.06 * std::max({load.most, Load::of(m_bars.observed).most, 1.0 * m_bars.top, 4.0}));
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        const int pointed = qRound(xAxis->pixelToCoord(event->pos().x()));
        QString text;
        if (pointed >= 0 && pointed < std::ssize(m_bars.predicted)) {
            const int index = highestOfBar(m_bars.predicted, pointed / perBar() * perBar());
            const std::int64_t predicted = m_bars.predicted[index];
            text = QString("%1 %2\n%3 %4 (%5)")
                       .arg(m_bars.unit, QString::number(index), format::amount(predicted, m_bars.inBytes),
                            m_bars.names[0].toLower(), format::percent(Load::of(m_bars.predicted).share(predicted)));
            if (index < std::ssize(m_bars.observed)) {
                const std::int64_t observed = m_bars.observed[index];
                text +=
                    QString("\n%1 %2").arg(observed < 0 ? format::unknown : format::amount(observed, m_bars.inBytes),
                                           m_bars.names[1].toLower());
            }
        }
        QToolTip::showText(event->globalPosition().toPoint(), format::tooltip(text), this);
    }

    void wheelEvent(QWheelEvent* event) override { event->ignore(); }

private:
    /// Counts per bar: more than 1 if bars would be too thin to see. A bar then shows the highest of its counts.
    [[nodiscard]] int perBar() const
    {
        return 1 + static_cast<int>(m_bars.predicted.size()) * 3 / std::max(width(), 100);
    }

    [[nodiscard]] int highestOfBar(const std::vector<std::int64_t>& counts, int first) const
    {
        const auto last = counts.begin() + std::min<qsizetype>(first + perBar(), std::ssize(counts));
        return static_cast<int>(std::max_element(counts.begin() + first, last) - counts.begin());
    }

    void fill(QCPBars* bars, const std::vector<std::int64_t>& counts, double shift, double width) const
    {
        QVector<QCPBarsData> points;
        for (int first = 0; first < std::ssize(counts); first += perBar()) {
            if (const std::int64_t highest = counts[highestOfBar(counts, first)]; highest > 0) {
                points.append({first + (perBar() - 1) / 2.0 + shift, static_cast<double>(highest)});
            }
        }
        bars->setWidth(width);
        bars->data()->set(points, true);
    }

    const Bars& m_bars;
    bool m_labelled;
    QCPBars* m_predicted;
    QCPBars* m_observed;
    QCPItemStraightLine* m_mean;
};

SpreadChart::SpreadChart(const QString& name, bool labelled) : m_plot(new BarPlot(m_bars, labelled))
{
    setObjectName(name);
    setAccessibleName("Bar chart of records");
    setMinimumHeight(fontMetrics().height() * (labelled ? 10 : 6));
    ui::fill(this, ui::row({m_plot}), 0);
}

void SpreadChart::setBars(Bars bars)
{
    m_bars = std::move(bars);
    m_plot->redraw();
}

} // namespace topicscope
