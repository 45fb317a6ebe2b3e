#include "widgets/shared/plot.h"

#include "widgets/shared/theme.h"

namespace topicscope {
namespace {

class AmountTicker : public QCPAxisTicker {
public:
    explicit AmountTicker(bool whole) : m_whole(whole) { setTickCount(whole ? 12 : 4); }

protected:
    double getTickStep(const QCPRange& range) override
    {
        const double step = QCPAxisTicker::getTickStep(range);
        return m_whole ? std::max(1.0, std::floor(step)) : step;
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        return tick == std::floor(tick) ? format::count(qRound64(tick)) : QString::number(tick);
    }

private:
    bool m_whole;
};

class ByteTicker : public QCPAxisTicker {
protected:
    double getTickStep(const QCPRange& range) override
    {
        return std::exp2(std::ceil(std::log2(std::max(range.size() / 5, 1.0))));
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override
    {
        return format::bytes(tick).replace(".0 ", " ");
    }
};

} // namespace

Plot::Plot()
{
    setNoAntialiasingOnDrag(true);
    setPlottingHint(QCP::phFastPolylines);
    setAutoAddPlottableToLegend(false);
    xAxis->grid()->setVisible(false);
}

QSharedPointer<QCPAxisTicker> Plot::amountTicker()
{
    return QSharedPointer<AmountTicker>::create(false);
}

QSharedPointer<QCPAxisTicker> Plot::wholeNumberTicker()
{
    return QSharedPointer<AmountTicker>::create(true);
}

QSharedPointer<QCPAxisTicker> Plot::byteTicker()
{
    return QSharedPointer<ByteTicker>::create();
}

void Plot::redraw()
{
    const Theme& theme = Theme::current();
    // QCustomPlot 2.1.0 does not notice a move to a screen of another density.
    setBufferDevicePixelRatio(devicePixelRatioF());
    setBackground(theme.surface);
    styleAxis(xAxis);
    styleAxis(yAxis);
    legend->setTextColor(theme.text);
    legend->setFont(font());
    populate();
    replot(rpQueuedReplot);
}

void Plot::styleAxis(QCPAxis* axis) const
{
    const Theme& theme = Theme::current();
    axis->setBasePen(theme.border);
    axis->setTickPen(theme.border);
    axis->setSubTicks(false);
    axis->setTickLength(0, 3);
    axis->setTickLabelColor(theme.muted);
    axis->setTickLabelFont(font());
    axis->setLabelColor(theme.muted);
    axis->setLabelFont(font());
    axis->grid()->setPen(blend(theme.surface, theme.border, 0.5));
    axis->grid()->setZeroLinePen(Qt::NoPen);
}

void Plot::setTimeRange(double from, double to, int ticks)
{
    const bool today = QDateTime::fromSecsSinceEpoch(std::llround(from)).date() == QDate::currentDate();
    const auto ticker = QSharedPointer<QCPAxisTickerDateTime>::create();
    ticker->setDateTimeFormat(QString(today ? "" : "MMM d ") + (to - from > 1200 ? "HH:mm" : "HH:mm:ss"));
    ticker->setTickCount(ticks);
    // Ticks then fall on the local midnight, and not on that of UTC.
    ticker->setTickOrigin(-QDateTime::fromSecsSinceEpoch(std::llround(to)).offsetFromUtc());
    xAxis->setTicker(ticker);
    xAxis->setRange(from, to);
}

void Plot::putLegendOnTop()
{
    auto* strip = new QCPLayoutGrid;
    plotLayout()->insertRow(0);
    plotLayout()->addElement(0, 0, strip);
    plotLayout()->setRowSpacing(0);
    plotLayout()->setRowStretchFactor(0, 0.001);
    strip->addElement(0, 0, new QCPLayoutElement(this));
    strip->addElement(0, 1, legend);
    strip->setColumnStretchFactor(1, 0.001);
    legend->setFillOrder(QCPLegend::foColumnsFirst);
    legend->setBorderPen(Qt::NoPen);
    legend->setBrush(Qt::NoBrush);
    legend->setIconSize(14, fontMetrics().height() + 1);
    legend->setIconTextPadding(4);
    legend->setColumnSpacing(10);
    legend->setMargins({0, 6, 14, 0});
    legend->setVisible(true);
}

void Plot::changeEvent(QEvent* event)
{
    QCustomPlot::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) {
        redraw();
    }
}

void Plot::resizeEvent(QResizeEvent* event)
{
    QCustomPlot::resizeEvent(event);
    redraw();
}

} // namespace topicscope
