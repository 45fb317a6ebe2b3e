#include "models/cluster/topic_admin.h"

#include "models/base/format.h"

#include <algorithm>

namespace topicscope {

qint64 Election::unknown() const
{
    return std::ranges::count_if(refused, &Error::leavesDoubt);
}

QString Election::summary() const
{
    QString text = format::counted(std::ssize(moved), "leader") + " moved.";
    if (const qint64 failed = refused.size() - unknown(); failed > 0) {
        text += QString(" %1 could not be moved.").arg(format::count(failed));
    }
    if (unknown() > 0) {
        text += QString(" The outcome of %1 is unknown.").arg(format::count(unknown()));
    }
    return text;
}

} // namespace topicscope
