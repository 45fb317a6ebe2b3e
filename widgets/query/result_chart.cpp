#include "widgets/query/result_chart.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/plot.h"
#include "widgets/shared/theme.h"

#include <QToolTip>

namespace topicscope {
namespace {

constexpr qsizetype mostBars = 40;
constexpr qsizetype mostLinePoints = 20'000;

/// From 2001 to 2286, as milliseconds.
bool looksLikeTime(double number)
{
    return number > 1e12 && number < 1e13;
}

} // namespace

class ResultChart::SeriesPlot : public Plot {
public:
    explicit SeriesPlot(const ResultChart& chart) : m_chart(chart)
    {
        setAccessibleName("The result as a chart");
        putLegendOnTop();
        yAxis->setTicker(amountTicker());
    }

    using Plot::redraw;

protected:
    void populate() override
    {
        const QuerySeries& data = m_chart.m_series;
        clearPlottables();
        qDeleteAll(findChildren<QCPBarsGroup*>());
        auto* bars = new QCPBarsGroup(this);
        bars->setSpacing(1);
        placePoints();
        for (int index = 0; const auto& [name, values] : data.series) {
            const QColor color = Theme::current().series(index++);
            QCPAbstractPlottable* drawn =
                m_chart.m_shape == Shape::Bars ? addBars(values, color, bars) : addLine(values, color);
            drawn->setName(fontMetrics().elidedText(name, Qt::ElideMiddle, 120));
            drawn->addToLegend();
        }
        legend->setWrap(6);
        legend->setVisible(data.series.size() > 1);
        xAxis->setLabel(data.pointTitle.simplified().left(80));
        yAxis->setLabel(data.series.size() == 1 ? data.series.front().name.simplified().left(40) : "");
        double least = 0;
        double most = 0;
        for (const auto& [name, values] : data.series) {
            for (const double value : values) {
                least = std::fmin(least, value);
                most = std::fmax(most, value);
            }
        }
        yAxis->setRange(least * 1.05, most > least ? most * 1.05 : 1);
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        const double place = xAxis->pixelToCoord(event->position().x());
        const auto nearest =
            std::ranges::min_element(m_places, {}, [place](double each) { return std::abs(each - place); });
        if (nearest == m_places.end()) {
            return;
        }
        const qsizetype point = nearest - m_places.begin();
        QString text = m_chart.m_series.labels[point];
        for (const auto& [name, values] : m_chart.m_series.series) {
            text += '\n' + name + ": " + (std::isnan(values[point]) ? "NULL" : QString::number(values[point], 'g', 15));
        }
        QToolTip::showText(event->globalPosition().toPoint(), format::tooltip(text), this);
    }

private:
    /// A line over numbers or times is to scale. All else is evenly spaced, in the order of the rows.
    void placePoints()
    {
        const QuerySeries& data = m_chart.m_series;
        m_places = data.positions;
        xAxis->setTickLabelRotation(0);
        if (m_chart.m_shape == Shape::Lines && !m_places.isEmpty()) {
            const bool times = std::ranges::all_of(m_places, looksLikeTime);
            std::ranges::transform(m_places, m_places.begin(),
                                   [times](double place) { return times ? place / 1000 : place; });
            const auto [first, last] = std::ranges::minmax(m_places);
            const double margin = last > first ? (last - first) / 50 : 1;
            xAxis->setTicker(amountTicker());
            times ? setTimeRange(first - margin, last + margin, 6) : xAxis->setRange(first - margin, last + margin);
            return;
        }
        m_places.resize(data.labels.size());
        std::iota(m_places.begin(), m_places.end(), 0);
        int widest = 1;
        for (const QString& label : data.labels.mid(0, mostBars)) {
            widest = std::max(widest, fontMetrics().horizontalAdvance(label) + ui::gap);
        }
        const int room = std::max(width() - 100, 1);
        const bool slanted = m_chart.m_shape == Shape::Bars && widest * m_places.size() > room;
        const int labelWidth = slanted ? fontMetrics().height() * 5 / 4 : std::min(widest, 200);
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (qsizetype point = 0; point < m_places.size(); point += m_places.size() * labelWidth / room + 1) {
            ticker->addTick(m_places[point],
                            fontMetrics().elidedText(data.labels[point], Qt::ElideMiddle, slanted ? 130 : 200));
        }
        xAxis->setTicker(ticker);
        xAxis->setTickLabelRotation(slanted ? 45 : 0);
        xAxis->setRange(-0.6, static_cast<double>(m_places.size()) - 0.4);
    }

    QCPAbstractPlottable* addBars(QList<double> values, const QColor& color, QCPBarsGroup* group)
    {
        auto* bars = new QCPBars(xAxis, yAxis);
        std::ranges::replace_if(values, [](double value) { return std::isnan(value); }, 0);
        bars->setData(m_places, values);
        bars->setWidth(0.7 / static_cast<double>(m_chart.m_series.series.size()));
        bars->setPen(Qt::NoPen);
        bars->setBrush(color);
        bars->setBarsGroup(group);
        return bars;
    }

    QCPAbstractPlottable* addLine(const QList<double>& values, const QColor& color)
    {
        QCPGraph* line = addGraph();
        line->setData(m_places, values);
        line->setPen(QPen(color, lineWidth(values.size())));
        // A point between two gaps has no line.
        line->setScatterStyle({values.size() <= 200 ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssNone, 4});
        return line;
    }

    const ResultChart& m_chart;
    QList<double> m_places;
};

ResultChart::ResultChart() : m_plot(new SeriesPlot(*this)), m_remark(ui::note({}, "chartRemark"))
{
    setObjectName("queryChart");
    m_remark->setAlignment(Qt::AlignCenter);
    ui::fill(this, ui::column({{m_plot, 1}, m_remark}), 0);
}

void ResultChart::showRows(const QStringList& columns, const std::vector<SqlRow>& rows, Shape shape)
{
    m_shape = shape;
    m_series = QuerySeries::of(columns, rows, shape == Shape::Bars ? mostBars : mostLinePoints);
    m_remark->setText(m_series.remark);
    m_remark->setVisible(!m_series.remark.isEmpty());
    m_plot->setVisible(!m_series.series.empty());
    m_plot->redraw();
}

} // namespace topicscope
