#include "models/base/name_parts.h"

#include <algorithm>

namespace topicscope {

qsizetype endOfNamePart(QStringView name, qsizetype from)
{
    // A leading separator, as in _schemas, belongs to the part that follows.
    bool started = false;
    for (qsizetype i = from; i + 1 < name.size(); ++i) {
        const bool separator = QStringView(u"./-_").contains(name[i]);
        if (separator && started) {
            return i + 1;
        }
        started = started || !separator;
    }
    return from;
}

qsizetype sharedNameParts(QStringView one, QStringView other)
{
    const auto same = std::ranges::mismatch(one, other).in1 - one.begin();
    qsizetype shared = 0;
    for (qsizetype next = endOfNamePart(one, 0); next > shared && next <= same && next < other.size();
         next = endOfNamePart(one, next)) {
        shared = next;
    }
    return shared;
}

QString usualPrefix(QStringList names)
{
    names.sort();
    names.removeDuplicates();
    // Once sorted, a majority with one prefix is a run of more than half of the list.
    const qsizetype reach = std::max<qsizetype>(names.size() / 2, 1);
    QString longest;
    for (qsizetype first = 0; first + reach < names.size(); ++first) {
        if (const qsizetype shared = sharedNameParts(names[first], names[first + reach]); shared > longest.size()) {
            longest = names[first].left(shared);
        }
    }
    return longest;
}

} // namespace topicscope
