#include "models/formats/schema_diff.h"

#include "models/base/bytes.h"
#include "models/base/format.h"

#include <dtl/dtl.hpp>

namespace topicscope {
namespace {

/// The time grows with the lines times the differences.
constexpr qsizetype mostComparedLines = 20'000;

std::vector<std::string> comparedLines(const SubjectVersion& schema)
{
    std::vector<std::string> lines;
    for (const QString& line : schema.readableText().remove('\r').trimmed().split('\n')) {
        lines.push_back(line.toStdString());
    }
    for (const SchemaReference& reference : schema.references) {
        lines.push_back("Reference " + reference.text().toStdString());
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
    dtl::Diff<std::string> diff(oldLines, newLines, true);
    diff.compose();
    QStringList lines;
    for (const auto& [line, edit] : diff.getSes().getSequence()) {
        const char changed = edit.type == dtl::SES_ADD ? '+' : '-';
        lines.append(QChar(edit.type == dtl::SES_COMMON ? ' ' : changed) + toText(line));
    }
    return lines;
}

} // namespace topicscope
