#include "models/formats/schema_diff.h"

#include "models/base/format.h"

namespace topicscope {
namespace {

/// The time grows with the lines times the differences.
constexpr qsizetype mostComparedLines = 20'000;

/// The memory grows with the square of the differences.
constexpr int mostDifferences = 4000;

QStringList comparedLines(const SubjectVersion& schema)
{
    QStringList lines = schema.readableText().remove('\r').trimmed().split('\n');
    for (const SchemaReference& reference : schema.references) {
        lines.append("Reference " + reference.text());
    }
    return lines;
}

/// Myers' algorithm. Entry [edits][removed] is the furthest that so many edits lead into `before`, if so many of them
/// remove a line and the others add one.
using Reaches = std::vector<std::vector<int>>;

bool lastEditAdds(const Reaches& reaches, int edits, int removed)
{
    return removed == 0 || (removed < edits && reaches[edits - 1][removed] > reaches[edits - 1][removed - 1]);
}

QStringList linesAlong(const Reaches& reaches, int removed, const QStringList& before, const QStringList& after)
{
    QStringList lines;
    for (int edits = static_cast<int>(reaches.size()) - 1; edits >= 0; --edits) {
        const bool adds = lastEditAdds(reaches, edits, removed);
        const int edited = edits == 0 ? 0 : reaches[edits - 1][adds ? removed : removed - 1];
        for (int line = reaches[edits][removed] - 1; line >= edited + (adds ? 0 : 1); --line) {
            lines.prepend(' ' + before[line]);
        }
        if (edits > 0) {
            lines.prepend(adds ? '+' + after[edited + edits - 2 * removed - 1] : '-' + before[edited]);
        }
        removed -= adds ? 0 : 1;
    }
    return lines;
}

} // namespace

Result<QStringList> diffSchemas(const SubjectVersion& before, const SubjectVersion& after)
{
    const auto oldLines = comparedLines(before);
    const auto newLines = comparedLines(after);
    if (std::max(std::ssize(oldLines), std::ssize(newLines)) > mostComparedLines) {
        return invalid(
            QString("A schema of more than %1 lines is not compared.").arg(format::count(mostComparedLines)));
    }
    Reaches reaches;
    for (int edits = 0; edits <= mostDifferences; ++edits) {
        reaches.emplace_back();
        for (int removed = 0; removed <= edits; ++removed) {
            int line = 0;
            if (edits > 0) {
                line = lastEditAdds(reaches, edits, removed) ? reaches[edits - 1][removed]
                                                             : reaches[edits - 1][removed - 1] + 1;
            }
            const int shift = edits - 2 * removed;
            while (line < oldLines.size() && line + shift < newLines.size() &&
                   oldLines[line] == newLines[line + shift]) {
                ++line;
            }
            reaches.back().push_back(line);
            if (line == oldLines.size() && line + shift == newLines.size()) {
                return linesAlong(reaches, removed, oldLines, newLines);
            }
        }
    }
    return invalid(QString("The versions differ in more than %1 lines, so they are not compared.")
                       .arg(format::count(mostDifferences)));
}

} // namespace topicscope
