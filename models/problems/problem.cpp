#include "models/problems/problem.h"

#include "models/base/format.h"

namespace topicscope {

QString Problem::durationText() const
{
    return (olderThanWatch ? "for at least " : "for ") +
           format::duration(std::max<qint64>(Clock::epochMs() - sinceMs, 1000) / 1000.0);
}

} // namespace topicscope
