#include "models/report/report.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

QString markdownText(QString text)
{
    static const QRegularExpression controls(R"([\p{Cc}\p{Zl}\p{Zp}]+)");
    // An underscore within a word means nothing to Markdown. The last two would start a link.
    static const QRegularExpression markup(
        R"(([\\`*\[\]|#~$@]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=http|https|ftp):|(?<=www)\.))",
        QRegularExpression::CaseInsensitiveOption);
    return text.replace(controls, " ")
        .replace(markup, R"(\\1)")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
}

QString markdownRow(const QStringList& cells)
{
    QString row = "|";
    for (const QString& cell : cells) {
        row += ' ' + markdownText(cell) + " |";
    }
    return row + '\n';
}

} // namespace

QString markdownOf(const Report& report)
{
    QString text = "# " + markdownText(report.title) + "\n\n";
    for (const auto& [name, value] : report.facts) {
        text += "- **" + name + ":** " + markdownText(value) + '\n';
    }
    for (const Report::Section& section : report.sections) {
        text += "\n## " + markdownText(section.title) + '\n';
        for (const QString& paragraph : section.paragraphs) {
            text += '\n' + markdownText(paragraph) + '\n';
        }
        if (section.table.size() > 1) {
            text += '\n' + markdownRow(section.table.front()) + '|' +
                    QString("---|").repeated(section.table.front().size()) + '\n';
            for (const QStringList& row : section.table.sliced(1)) {
                text += markdownRow(row);
            }
        }
    }
    return text;
}

} // namespace topicscope
