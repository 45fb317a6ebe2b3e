#pragma once

#include <qcustomplot.h>

namespace topicscope {

/// A QCustomPlot in the theme's colours. QCustomPlot's header is slow to compile, so only .cpp files include plot.h.
class Plot : public QCustomPlot {
public:
    Plot();

    /// Ticks at round numbers, written with separators.
    static QSharedPointer<QCPAxisTicker> amountTicker();
    static QSharedPointer<QCPAxisTicker> wholeNumberTicker();
    /// Ticks at powers of two, written in binary units.
    static QSharedPointer<QCPAxisTicker> byteTicker();

protected:
    /// Qt draws a one-pixel line many times faster than a wider line, but such a line is faint on a high-DPI screen.
    static double lineWidth(qsizetype points) { return points > 150 ? 1 : 1.5; }

    /// Sets the data and the colours afresh. Called when the size or the theme changes.
    virtual void populate() = 0;
    void redraw();
    void styleAxis(QCPAxis* axis) const;
    /// Sets the range of a time axis, in seconds since the epoch, with labels that suit its length.
    void setTimeRange(double from, double to, int ticks);
    /// Moves the legend to a row of its own above the axes.
    void putLegendOnTop();

    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
};

} // namespace topicscope
