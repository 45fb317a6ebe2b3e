#include "widgets/topics/count_chart.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/plot.h"
#include "widgets/shared/theme.h"

#include <QToolTip>

namespace topicscope {

using Candidate = ResizeModel::Candidate;

class CountChart::CountPlot : public Plot {
public:
    explicit CountPlot(CountChart& chart) : m_chart(chart), m_mark(new QCPItemStraightLine(this))
    {
        setMouseTracking(true);
        putLegendOnTop();
        xAxis->setTicker(wholeNumberTicker());
        xAxis->setLabel("New total (click to choose)");
        yAxis->setLabel("Moved, %");
        yAxis->setTicker(amountTicker());
        yAxis->setRange(0, 104);
        yAxis2->setLabel("Skew, ×");
        yAxis2->setTicker(amountTicker());
        yAxis2->setVisible(true);
        for (const char* name : {"Keys", "Traffic", "Skew"}) {
            addGraph(xAxis, graphCount() < 2 ? yAxis : yAxis2)->setName(name);
            graph()->addToLegend();
        }
    }

    void present(std::vector<Candidate> candidates, int chosen)
    {
        m_candidates = std::move(candidates);
        m_chosen = chosen;
        redraw();
    }

protected:
    void populate() override
    {
        const Theme& theme = Theme::current();
        styleAxis(yAxis2);
        std::array<QVector<QCPGraphData>, 3> points;
        double highestSkew = 2;
        for (const auto& [partitions, skew, movedKeys, movedRecords] : m_candidates) {
            points[0].append({1.0 * partitions, 100 * movedKeys});
            points[1].append({1.0 * partitions, 100 * movedRecords});
            points[2].append({1.0 * partitions, skew});
            highestSkew = std::max(highestSkew, skew);
        }
        for (int line = 0; line < 3; ++line) {
            graph(line)->data()->set(points[line], true);
            graph(line)->setPen(
                QPen(theme.series(line), lineWidth(points[line].size()), line == 1 ? Qt::DashLine : Qt::SolidLine));
        }
        graph(2)->setScatterStyle({QCPScatterStyle::ssDisc, theme.series(2), 4});
        m_mark->setPen(QPen(theme.text, 0, Qt::DotLine));
        m_mark->point1->setCoords(m_chosen, 0);
        m_mark->point2->setCoords(m_chosen, 1);
        xAxis->ticker()->setTickCount(std::max(2, width() / 60));
        if (!m_candidates.empty()) {
            xAxis->setRange(m_candidates.front().partitions - 0.5, m_candidates.back().partitions + 0.5);
        }
        yAxis2->setRange(0, 1.1 * highestSkew);
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        if (const Candidate* candidate = nearest(event)) {
            QToolTip::showText(
                event->globalPosition().toPoint(),
                format::tooltip(QString("%1 partitions\nSkew %2\n%3 of the keys move\n%4 of the traffic moves")
                                    .arg(format::count(candidate->partitions), format::skew(candidate->skew),
                                         format::percent(candidate->movedKeys),
                                         format::percent(candidate->movedRecords))),
                this);
        }
    }

    void mousePressEvent(QMouseEvent* event) override
    {
        if (const Candidate* candidate = nearest(event)) {
            emit m_chart.countClicked(candidate->partitions);
        }
    }

private:
    [[nodiscard]] const Candidate* nearest(const QMouseEvent* event) const
    {
        if (m_candidates.empty() || !axisRect()->rect().contains(event->pos())) {
            return nullptr;
        }
        const double pointed = xAxis->pixelToCoord(event->pos().x());
        return &*std::ranges::min_element(m_candidates, {},
                                          [&](const Candidate& each) { return std::abs(each.partitions - pointed); });
    }

    CountChart& m_chart;
    QCPItemStraightLine* m_mark;
    std::vector<Candidate> m_candidates;
    int m_chosen = 0;
};

CountChart::CountChart() : m_plot(new CountPlot(*this))
{
    setObjectName("countChart");
    setAccessibleName("Skew and movement for each partition count");
    ui::fill(this, ui::row({m_plot}), 0);
}

void CountChart::setCandidates(std::vector<Candidate> candidates, int chosen)
{
    m_plot->present(std::move(candidates), chosen);
}

} // namespace topicscope
