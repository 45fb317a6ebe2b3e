#include "models/lab/trial.h"

namespace topicscope {

using namespace std::chrono_literals;

Result<TrialProgress> runTrial(Cluster& cluster, const SendPlan& plan,
                               const std::function<void(const TrialProgress&)>& report, const std::stop_token& stop)
{
    const auto topic = awaitTopic(cluster, plan.topic, stop);
    if (!topic) {
        return Failure(topic.error());
    }
    const auto before = readOffsets(cluster, *topic, LogEnd::End, stop);
    const auto producers = SampleProducers::start(cluster, plan);
    if (!producers) {
        return Failure(producers.error());
    }
    TrialProgress progress{.observed = std::vector(before.size(), unknownOffset)};
    while (!progress.sending.finished) {
        progress.sending = (*producers)->await(Clock::now() + 250ms, stop);
        const auto now = readOffsets(cluster, *topic, LogEnd::End, {});
        for (size_t i = 0; i < now.size(); ++i) {
            progress.observed[i] =
                before[i] != unknownOffset && now[i] >= before[i] ? now[i] - before[i] : unknownOffset;
        }
        report(progress);
    }
    return progress;
}

} // namespace topicscope
