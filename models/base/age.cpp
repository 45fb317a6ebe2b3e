#include "models/base/age.h"

#include "models/base/format.h"

#include <cmath>

namespace topicscope {

Clock::time_point Age::lateAt() const
{
    return readAt + 2 * interval + std::chrono::seconds(3);
}

bool Age::late() const
{
    return readAt != Clock::time_point() && Clock::now() >= lateAt();
}

QString Age::text() const
{
    return format::duration(std::floor(toSeconds(Clock::now() - readAt))) + " ago";
}

} // namespace topicscope
