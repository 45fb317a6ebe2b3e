#pragma once

#include "models/base/format.h"
#include "models/groups/group_lag.h"
#include "models/problems/problem.h"

/// Returns a problem about one group on one topic, with the identifying fields filled in.
namespace topicscope {

inline Problem readingProblem(ProblemKind kind, const Group& group, const QString& topic)
{
    return {.kind = kind, .subject = group.name + ' ' + topic, .group = group.name, .topic = topic};
}

inline QString groupTitle(const Group& group)
{
    return group.kind == GroupKind::Subscription ? "Subscription " + group.localName : "Group " + group.name;
}

/// Begins with a space. Empty if the age is unknown.
inline QString ageSentence(double seconds)
{
    return std::isnan(seconds) ? "" : QString(" The oldest unread record is %1 old.").arg(format::duration(seconds));
}

} // namespace topicscope
