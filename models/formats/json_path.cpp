#include "models/formats/json_path.h"

#include "models/base/bytes.h"
#include "models/formats/json.h"

#include <QRegularExpression>

namespace topicscope {

JsonPath takeJsonSteps(QString& text, bool inParentheses)
{
    static const QString pattern = R"(\A(?:\.([^\s.\[\]=!<>~&|%1]+)|\[(\d{1,9}|\*)\]|\[()" + quotedPattern + R"()\]))";
    static const QRegularExpression anywhere(pattern.arg(""));
    static const QRegularExpression enclosed(pattern.arg(')'));
    const QRegularExpression& form = inParentheses ? enclosed : anywhere;
    JsonPath path;
    for (auto step = form.match(text); step.hasMatch(); step = form.match(text)) {
        if (step.captured(1) == "*" || step.captured(2) == "*") {
            path.emplace_back(anyJsonItem);
        } else if (step.capturedLength(2) > 0) {
            path.emplace_back(step.captured(2).toInt());
        } else if (step.capturedLength(1) > 0) {
            path.emplace_back(step.captured(1).toStdString());
        } else {
            const std::string quoted = step.captured(3).toStdString();
            path.emplace_back(Json::parse(quoted).map(&Json::text).value_or(quoted.substr(1, quoted.size() - 2)));
        }
        text = text.mid(step.capturedLength());
    }
    return path;
}

std::string lastMemberOf(const JsonPath& path)
{
    std::string last;
    for (const auto& step : path) {
        if (const auto* name = std::get_if<std::string>(&step)) {
            last = *name;
        }
    }
    return last;
}

QString jsonStepText(std::string_view name)
{
    static const QRegularExpression plain(R"(\A[\p{L}\p{N}_@$-]+\z)");
    if (plain.match(toText(name)).hasMatch()) {
        return '.' + toText(name);
    }
    return '[' + toText(Json::string(name).compact()) + ']';
}

} // namespace topicscope
