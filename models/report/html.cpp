#include "models/base/format.h"
#include "models/report/report.h"

#include <QDateTime>

namespace topicscope {
namespace {

const QString pageHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<style>
body { font: 15px/1.45 sans-serif; color: #1f2630; background: #fff; max-width: 960px; margin: 2em auto; padding: 0 1em; }
h1, h2, p, td, dd { overflow-wrap: anywhere; }
h2 { margin-top: 1.8em; border-bottom: 1px solid #d5dae1; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 1em; }
dt, figcaption { color: #5b6573; }
dd, figure { margin: 0; }
table { border-collapse: collapse; width: 100%; font-size: 14px; }
th, td { text-align: left; vertical-align: top; padding: 4px 12px 4px 0; border-bottom: 1px solid #e6e9ee; }
th, td:first-child { white-space: nowrap; }
td.sentence { min-width: 18em; }
svg { width: 100%; font-size: 12px; }
</style>
)";

/// Okabe and Ito's colours, for colour-blind readers.
const QStringList lineColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};

/// Draws a chart as SVG, over the report's time range.
class SvgChart {
public:
    SvgChart(const Report::Chart& chart, const Report& report) : m_chart(chart), m_report(report)
    {
        double highest = 4;
        for (const Report::Chart::Line& line : chart.lines) {
            highest = std::max(highest, Load::of(line.values).most);
        }
        const double unit = chart.inBytes ? std::exp2(std::floor(std::log2(highest / gridLines)))
                                          : std::pow(10, std::floor(std::log10(highest / gridLines)));
        m_top = std::ceil(highest / gridLines / unit) * unit * gridLines;
    }

    [[nodiscard]] QString svg() const
    {
        QString svg = QString(R"(<svg viewBox="0 0 960 240" role="img"><title>)") + m_chart.title.toHtmlEscaped() +
                      "</title>\n" + axes();
        for (const auto& [ms, text] : m_chart.marks) {
            svg +=
                QString(
                    R"(<path d="M%1 %2V%3m-4 -%4h8l-4 7z" stroke="#7b8594" stroke-dasharray="2 3" fill="#7b8594"><title>)")
                    .arg(x(ms))
                    .arg(top)
                    .arg(bottom)
                    .arg(bottom - top + 7) +
                (reportTime(ms) + ' ' + text).toHtmlEscaped() + "</title></path>\n";
        }
        for (qsizetype index = 0; index < std::ssize(m_chart.lines); ++index) {
            svg += QString(R"(<path d="%1" fill="none" stroke="%2" stroke-width="1.5" stroke-linecap="round"/>)")
                       .arg(pathOf(m_chart.lines[index].values), lineColours[index % lineColours.size()]) +
                   '\n';
        }
        return svg + "</svg>\n";
    }

private:
    static constexpr int gridLines = 4;
    static constexpr double left = 80;
    static constexpr double right = 915;
    static constexpr double top = 12;
    static constexpr double bottom = 215;

    [[nodiscard]] double x(qint64 ms) const
    {
        const double share = 1.0 * (ms - m_report.fromMs) / (m_report.toMs - m_report.fromMs);
        return std::round(10 * std::lerp(left, right, std::clamp(share, 0.0, 1.0))) / 10;
    }

    [[nodiscard]] double y(double value) const { return std::round(10 * std::lerp(bottom, top, value / m_top)) / 10; }

    static QString label(double x, double y, const char* anchor, const QString& text)
    {
        return QString(R"(<text x="%1" y="%2" text-anchor="%3" fill="#5b6573">%4</text>)")
            .arg(x)
            .arg(y)
            .arg(anchor, text.toHtmlEscaped());
    }

    [[nodiscard]] QString axes() const
    {
        const qint64 spanMs = m_report.toMs - m_report.fromMs;
        const char* timeFormat = spanMs > 12 * 3'600'000 ? "MM-dd HH:mm" : "HH:mm:ss";
        QString svg;
        for (int step = 0; step <= gridLines; ++step) {
            const double value = m_top * step / gridLines;
            const qint64 ms = m_report.fromMs + spanMs * step / gridLines;
            svg += QString(R"(<path d="M%1 %2H%3" stroke="#e6e9ee"/>)").arg(left).arg(y(value)).arg(right) +
                   label(left - 8, y(value) + 4, "end", format::amount(std::llround(value), m_chart.inBytes)) +
                   label(x(ms), bottom + 18, "middle", QDateTime::fromMSecsSinceEpoch(ms).toString(timeFormat)) + '\n';
        }
        return svg;
    }

    [[nodiscard]] QString pathOf(const std::vector<double>& values) const
    {
        QString path;
        for (size_t i = 0; i < values.size(); ++i) {
            if (!std::isnan(values[i])) {
                // The empty stroke draws a point that has gaps on both sides.
                const bool begins = i == 0 || std::isnan(values[i - 1]);
                path += QString(begins ? "M%1 %2h0" : "L%1 %2").arg(x(m_chart.times[i])).arg(y(values[i]));
            }
        }
        return path;
    }

    const Report::Chart& m_chart;
    const Report& m_report;
    double m_top = 0;
};

QString element(const QString& tag, const QString& text)
{
    return '<' + tag + '>' + text.toHtmlEscaped() + "</" + tag + '>';
}

/// A sentence gets room, or long names in the other columns would squeeze it to a word a line.
QString cellOf(const QString& text)
{
    const bool isSentence = text.count(' ') >= 6;
    return (isSentence ? R"(<td class="sentence">)" : "<td>") + text.toHtmlEscaped() + "</td>";
}

QString figureOf(const Report::Chart& chart, const Report& report)
{
    QString caption = element("b", chart.title);
    for (qsizetype index = 0; chart.lines.size() > 1 && index < std::ssize(chart.lines); ++index) {
        caption +=
            QString(R"( &ensp;<span style="color: %1">■</span>&nbsp;)").arg(lineColours[index % lineColours.size()]) +
            chart.lines[index].name.toHtmlEscaped();
    }
    caption += chart.marks.empty() ? "" : " &ensp;▼&nbsp;events";
    return "<figure><figcaption>" + caption + "</figcaption>\n" + SvgChart(chart, report).svg() + "</figure>\n";
}

} // namespace

QString htmlOf(const Report& report)
{
    QString html =
        pageHead + element("title", report.title) + "</head><body>\n" + element("h1", report.title) + "\n<dl>\n";
    for (const auto& [name, value] : report.facts) {
        html += element("dt", name) + element("dd", value) + '\n';
    }
    html += "</dl>\n";
    for (const Report::Section& section : report.sections) {
        html += element("h2", section.title) + '\n';
        for (const QString& paragraph : section.paragraphs) {
            html += element("p", paragraph) + '\n';
        }
        for (const Report::Chart& chart : section.charts) {
            html += figureOf(chart, report);
        }
        if (section.table.size() > 1) {
            html += "<table>\n";
            for (const QStringList& row : section.table) {
                html += "<tr>";
                for (const QString& cell : row) {
                    html += &row == &section.table.front() ? element("th", cell) : cellOf(cell);
                }
                html += "</tr>\n";
            }
            html += "</table>\n";
        }
    }
    return html + "</body></html>\n";
}

} // namespace topicscope
