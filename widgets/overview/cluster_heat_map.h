#pragma once

#include "models/rates/frame.h"

#include <QWidget>

namespace topicscope {

/// Every partition of the cluster as a cell, coloured by its current rate.
/// Topics get a labelled row each while they fit; beyond that the cells run on like text.
class ClusterHeatMap : public QWidget {
    Q_OBJECT

public:
    ClusterHeatMap();

    void setRates(Frame rates);

signals:
    void partitionClicked(const QString& topic, int partition);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Grid {
        QRect area;
        bool labelled = false;
        int columns = 1;
        QSizeF cell;

        /// Returns the cell width in a labelled row. Each row has its own, so that a wide topic does not squeeze the
        /// rest.
        [[nodiscard]] double widthFor(int partitions) const
        {
            return std::min(cell.width(), 1.0 * area.width() / std::max(partitions, 1));
        }
    };

    struct Hit {
        const Layout::Entry* topic = nullptr;
        int partition = 0;
    };

    [[nodiscard]] Grid grid() const;
    [[nodiscard]] Hit hit(QPoint point) const;
    [[nodiscard]] double level(double rate) const;
    void paintRows(QPainter& painter, const Grid& grid) const;
    void paintDense(QPainter& painter, const Grid& grid) const;
    void paintLegend(QPainter& painter) const;

    Frame m_rates{.layout = std::make_shared<Layout>()};
    double m_highest = 1;
};

} // namespace topicscope
