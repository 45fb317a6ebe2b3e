#include "models/tables/query_series.h"

#include "models/query/result_text.h"
#include "models/tables/query_table.h"

namespace topicscope {
namespace {

QString chartLabelOf(const SqlValue& value)
{
    return std::holds_alternative<std::monostate>(value) ? "NULL"
                                                         : toText(plainText(value).substr(0, 200)).simplified();
}

} // namespace

QuerySeries QuerySeries::of(const QStringList& columns, const std::vector<SqlRow>& rows, qsizetype mostPoints)
{
    std::vector<int> numeric;
    for (int column = 1; column < columns.size(); ++column) {
        if (std::ranges::any_of(rows, [column](const SqlRow& row) { return numberIn(row[column]).has_value(); })) {
            numeric.push_back(column);
        }
    }
    if (numeric.empty()) {
        return {.remark = rows.empty() ? "There are no rows to chart."
                                       : "A chart needs labels in the first column, and numbers in another."};
    }
    const bool namedByText = columns.size() == 3 && numeric.front() == 2;
    QuerySeries chart{columns.front()};
    QHash<QString, qsizetype> points;
    bool tooManyPoints = false;
    bool tooManySeries = false;
    for (const SqlRow& row : rows) {
        const QString label = chartLabelOf(row.front());
        const qsizetype point = namedByText ? points.value(label, chart.labels.size()) : chart.labels.size();
        if (point == mostPoints) {
            tooManyPoints = true;
            continue;
        }
        if (point == chart.labels.size()) {
            points.insert(label, point);
            chart.labels.append(label);
            chart.positions.append(numberIn(row.front()).value_or(unknownNumber));
        }
        for (const int column : numeric) {
            const QString name = namedByText ? chartLabelOf(row[1]) : columns[column];
            auto series = std::ranges::find(chart.series, name, &Series::name);
            if (series == chart.series.end() && std::ssize(chart.series) == mostSeries) {
                tooManySeries = true;
                continue;
            }
            QList<double>& values = (series == chart.series.end() ? chart.series.emplace_back(name) : *series).values;
            values.resize(std::max(values.size(), point + 1), unknownNumber);
            const double number = numberIn(row[column]).value_or(unknownNumber);
            values[point] = std::isfinite(number) ? number : unknownNumber;
        }
    }
    for (Series& series : chart.series) {
        series.values.resize(chart.labels.size(), unknownNumber);
    }
    if (!std::ranges::all_of(chart.positions, [](double position) { return std::isfinite(position); })) {
        chart.positions.clear();
    }
    chart.remark =
        QString(tooManyPoints ? QString("Only the first %1 points are drawn. ").arg(format::count(mostPoints)) : "") +
        (tooManySeries ? QString("Only the first %1 series are drawn.").arg(mostSeries) : "");
    return chart;
}

} // namespace topicscope
