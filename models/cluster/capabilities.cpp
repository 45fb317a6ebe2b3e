#include "models/cluster/capabilities.h"

#include <QRegularExpression>

namespace topicscope {

QString Terms::say(QString text) const
{
    for (const auto& [ours, theirs] : words) {
        for (const auto& [from, to] :
             {std::pair(ours, theirs), {ours[0].toUpper() + ours.sliced(1), theirs[0].toUpper() + theirs.sliced(1)}}) {
            if (text.contains(from)) {
                text.replace(QRegularExpression("\\b" + from + "(?=s?\\b)"), to);
            }
        }
    }
    return text;
}

} // namespace topicscope
