#pragma once

#include "models/query/query.h"

namespace topicscope {

/// A query's rows as a chart shows them. The first column gives the points, and each further column of numbers a
/// series. Of three columns whose second is text, that text names the series instead.
struct QuerySeries {
    static constexpr qsizetype mostSeries = 12;

    struct Series {
        QString name;
        /// One for each point. NaN where there is no number.
        QList<double> values;
    };

    QString pointTitle;
    QStringList labels;
    /// One for each point if the first column holds only numbers. Otherwise empty.
    QList<double> positions;
    std::vector<Series> series;
    /// Why there is no series, or what was left out.
    QString remark;

    static QuerySeries of(const QStringList& columns, const std::vector<SqlRow>& rows, qsizetype mostPoints);
};

} // namespace topicscope
