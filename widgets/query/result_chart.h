#pragma once

#include "models/tables/query_series.h"

#include <QWidget>

class QLabel;

namespace topicscope {

/// A query's rows as bars or as lines.
class ResultChart : public QWidget {
public:
    enum class Shape { Bars, Lines };

    ResultChart();

    void showRows(const QStringList& columns, const std::vector<SqlRow>& rows, Shape shape);
    [[nodiscard]] const QuerySeries& series() const { return m_series; }

private:
    class SeriesPlot;

    QuerySeries m_series;
    Shape m_shape = Shape::Bars;
    SeriesPlot* m_plot;
    QLabel* m_remark;
};

} // namespace topicscope
