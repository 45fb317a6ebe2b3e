#include "models/lab/demo_groups.h"

#include "models/base/task.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

struct Member {
    QString group;
    QString topic;
    int recordsPerSecond = 0;
    Clock::duration stay = Clock::duration::max();
    /// A partition that the member stops reading after a few seconds.
    std::optional<int> stallsOn;
    std::unique_ptr<SampleConsumer> consumer;
};

} // namespace

void runDemoGroups(const GatedCluster& cluster, const std::stop_token& stop)
{
    SampleConsumers* consumers = cluster->sampleConsumers();
    if (!consumers) {
        return;
    }
    std::array<Member, 5> members{
        {{"analytics", "clicks", 5000},
         {"billing", "orders", 650},
         {"billing", "orders", 650},
         {"audit", "payments", 2000, 15s},
         {.group = "fraud-check", .topic = "logins", .recordsPerSecond = 5000, .stallsOn = 4}}};
    // A member that uses the new group protocol is far slower to leave once the sandbox has stopped.
    for (Member& member : members) {
        const auto join = [&](const Permit& permit) { return consumers->join(permit, member.group, member.topic); };
        member.consumer = cluster.gate()
                              .pass({QString("Read %1 in group %2").arg(member.topic, member.group)}, stop, join)
                              .value_or(nullptr);
    }
    constexpr int stepsPerSecond = 5;
    const auto started = Clock::now();
    for (auto due = started; sleepUntil(due, stop); due += 1000ms / stepsPerSecond) {
        for (Member& member : members) {
            if (due - started > member.stay) {
                member.consumer.reset();
            } else if (member.consumer) {
                member.consumer->consume(member.recordsPerSecond / stepsPerSecond);
                if (member.stallsOn && due - started > 8s) {
                    member.consumer->stall({member.topic, *member.stallsOn});
                }
            }
        }
    }
}

} // namespace topicscope
