#include "models/copy/last_redrive.h"

namespace topicscope {

std::optional<Activity> lastRedrive(const CopyRequest& request)
{
    if (!request.isRedrive()) {
        return std::nullopt;
    }
    const Gate& gate = request.destination.cluster.gate();
    for (const Activity& each : gate.log().newest().value_or(std::vector<Activity>())) {
        const bool mayHaveSent = each.outcome != ChangeOutcome::Failed && each.outcome != ChangeOutcome::Blocked;
        if (gate.isSameCluster(each) && mayHaveSent && each.action.startsWith(request.title() + " to ")) {
            return each;
        }
    }
    return std::nullopt;
}

} // namespace topicscope
