#include "models/problems/problem.h"

#include "models/base/format.h"

namespace topicscope {

QString Problem::muteKey() const
{
    return kind == ProblemKind::StuckPartition ? kindId() + ' ' + group + ' ' + topic : key();
}

QString Problem::durationText() const
{
    return (olderThanWatch ? "for at least " : "for ") +
           format::duration(std::max<qint64>(Clock::epochMs() - sinceMs, 1000) / 1000.0);
}

QString Problem::lastedText(qint64 closedMs) const
{
    return QString("It lasted %1%2.")
        .arg(olderThanWatch ? "at least " : "", format::duration((closedMs - sinceMs) / 1000.0));
}

} // namespace topicscope
