#include "app/cli/balance_actions.h"
#include "models/balance/plan_effect.h"
#include "models/cluster/limits.h"

#include <csignal>

namespace topicscope::cli {
namespace {

struct Arguments : BalanceArguments {
    bool resume = false;
    bool status = false;
    bool cancel = false;
    bool elect = false;
    bool pause = false;
    bool forget = false;
    std::optional<std::int64_t> newThrottle;
    std::vector<int> drain;
    std::vector<int> fill;
    std::vector<int> excluded;
    std::vector<int> replicas;
    std::optional<int> partition;
    std::optional<int> factor;
    std::optional<int> diskPercent;
};

void settleGoal(Arguments& given)
{
    Goal& goal = given.goal;
    goal.diskPercent = given.diskPercent.value_or(defaultDiskPercent);
    goal.partition = given.partition.value_or(0);
    goal.factor = given.factor.value_or(0);
    goal.kind = given.factor ? Goal::Kind::Factor : Goal::Kind::Even;
    for (const auto& [kind, brokers] : {std::pair{Goal::Kind::Drain, given.drain},
                                        {Goal::Kind::Fill, given.fill},
                                        {Goal::Kind::Even, given.excluded},
                                        {Goal::Kind::ByHand, given.replicas}}) {
        if (!brokers.empty()) {
            goal.kind = kind;
            goal.brokers = brokers;
        }
    }
}

int run(Arguments& given)
{
    const bool planning = !given.planFile.isEmpty() || !given.snapshotToSave.isEmpty();
    const std::vector actions{std::pair{!given.planToExecute.isEmpty(), &executePlan},
                              {given.resume, resumeMoves},
                              {given.cancel, cancelMoves},
                              {given.newThrottle.has_value(), changeThrottle},
                              {given.status, printMoveStatus},
                              {given.elect, electLeaders},
                              {given.pause, pauseMoves},
                              {given.forget, forgetThrottles}};
    const auto action = std::ranges::find(actions, true, [](const auto& each) { return each.first; });
    if (!planning && action == actions.end()) {
        return reportWrongUsage("Name an action, such as --plan, --execute, --status or --cancel.");
    }
    if (!given.goal.topic.isEmpty() && !given.factor && given.replicas.empty()) {
        return reportWrongUsage("--topic requires --replication-factor, or --partition and --replicas.");
    }
    settleGoal(given);
    given.throttle = given.newThrottle ? given.newThrottle : given.throttle;
    if (!given.snapshotFile.isEmpty()) {
        return planBalance(given, nullptr, {});
    }
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    if (!connection->cluster->replicaMover()) {
        return reportFailure(unsupported("move replicas").value());
    }
    // A job must tidy up even if the program that reads its output has gone.
    std::signal(SIGPIPE, SIG_IGN);
    return runInterruptibly([&](const std::stop_token& stop) {
        return planning ? planBalance(given, &*connection, stop) : action->second(given, *connection, stop);
    });
}

} // namespace

Run balance(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    auto* plan = options.text("--plan", "file", given->planFile,
                              "Write a plan and its rollback, in Kafka's JSON, and change nothing. Without a goal, it "
                              "evens out the cluster.");
    auto* save = options.text("--save-snapshot", "file", given->snapshotToSave,
                              "Save a snapshot of the cluster, to plan from later with --snapshot.");
    auto* execute =
        options.text("--execute", "file", given->planToExecute,
                     "Run a plan, wait for its moves, and restore the throttles. Ctrl+C cancels the moves under way.");
    auto* resume = options.flag("--resume", given->resume, "Resume a job that was interrupted or paused.");
    auto* status =
        options.flag("--status", given->status, "List the moves under way, including those started by other tools.");
    auto* change = options.parsed("--set-throttle", "bytes", given->newThrottle, parseThrottle,
                                  "Change the throttle of the running job.");
    auto* cancel = options.flag("--cancel", given->cancel, "Cancel Topicscope's own moves, and restore the throttles.");
    auto* pause = options.flag("--pause", given->pause, "Pause the running job. Moves under way continue.");
    auto* forget = options.flag("--forget", given->forget,
                                "Forget a job whose throttles cannot be restored because a broker is gone for good.");
    auto* elect = options.flag("--elect", given->elect, "Elect the preferred leaders of the whole cluster.");
    const Options::OptionList actions{plan, save, execute, resume, status, change, cancel, pause, forget, elect};
    Options::exclusive({plan, execute, resume, status, change, cancel, pause, forget, elect});
    Options::onlyWith(save, {plan, save}, actions);
    given->connection.declare(options);

    auto* snapshot =
        options.text("--snapshot", "file", given->snapshotFile, "Plan from a saved snapshot, with no cluster.");
    auto* drain = options.parsed("--drain", "ids", given->drain, parseBrokerIds,
                                 "Goal: move every replica off these brokers, such as 3,4.");
    auto* fill = options.parsed("--fill", "ids", given->fill, parseBrokerIds,
                                "Goal: move a fair share of replicas onto these brokers, and move nothing else.");
    auto* exclude = options.parsed("--exclude", "ids", given->excluded, parseBrokerIds,
                                   "Even out the cluster without these brokers, such as one that is drained.");
    auto* topic =
        options.text("--topic", "name", given->goal.topic, "The topic for --replication-factor or --replicas.");
    auto* factor = options.number("--replication-factor", "n", given->factor, 1, limits::replicationFactor,
                                  "Goal: give the topic this many replicas.");
    auto* partition = options.number("--partition", "n", given->partition, 0, std::numeric_limits<int>::max(),
                                     "The partition for --replicas.");
    auto* replicas = options.parsed("--replicas", "ids", given->replicas, parseBrokerIds,
                                    "Goal: move one partition to these brokers. The first is the preferred leader.");
    Options::exclusive({drain, fill, exclude, factor, replicas});
    for (auto* each : {snapshot, drain, fill, exclude, topic, factor, partition, replicas}) {
        Options::needs(Options::once(each), plan);
    }
    Options::needs(factor, topic);
    Options::needs(replicas, topic);
    Options::needs(replicas, partition);
    Options::needs(partition, replicas);
    Options::onlyWith(
        options.parsed("--throttle", "bytes", given->throttle, parseThrottle,
                       "Bytes a second for each broker, such as 50MiB. Default: based on the incoming traffic."),
        {plan, save, execute, resume}, actions);
    Options::onlyWith(
        options.number("--max-disk-percent", "n", given->diskPercent, 1, 100,
                       "The highest disk usage, in percent, that a move may cause on its target broker. Default: 80."),
        {plan, save, execute}, actions);
    options.flag("--json", given->json, "Print JSON Lines.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
