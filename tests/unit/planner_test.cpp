#include "models/balance/plan_check.h"
#include "models/balance/plan_effect.h"
#include "models/balance/planner.h"
#include "models/base/format.h"
#include "tests/support/generated_clusters.h"
#include "tests/support/programs.h"

#include <bit>
#include <random>
#include <set>

using namespace topicscope;
using namespace topicscope::test;

namespace {

struct Held {
    std::vector<int> replicas;
    std::int64_t size = 0;
    double rate = 0;
};

/// Brokers are numbered from 1, and the partitions are those of the topic t.
Snapshot clusterOf(const QStringList& racks, const std::vector<Held>& partitions)
{
    Snapshot snapshot{.clusterId = "c"};
    for (const QString& rack : racks) {
        snapshot.brokers.push_back({static_cast<int>(snapshot.brokers.size()) + 1, rack});
    }
    for (const Held& held : partitions) {
        snapshot.partitions.push_back(
            {{"t", static_cast<int>(snapshot.partitions.size())}, held.replicas, held.size, held.rate, 1});
    }
    return snapshot;
}

std::vector<Goal> goalsFor(const Snapshot& snapshot, unsigned seed)
{
    std::mt19937 random(seed);
    std::vector<int> ids;
    std::ranges::transform(snapshot.brokers, std::back_inserter(ids), &Snapshot::Broker::id);
    const int newest = ids.back();
    std::ranges::shuffle(ids, random);
    const TopicPartition place = snapshot.partitions[random() % snapshot.partitions.size()].place;
    const std::vector some(ids.begin(), ids.begin() + 1 + random() % 2);
    return {{},
            {Goal::Kind::Drain, some},
            {Goal::Kind::Fill, {newest}},
            {.kind = Goal::Kind::Factor, .topic = place.topic, .factor = 1 + static_cast<int>(random() % 4)},
            {Goal::Kind::ByHand, some, place.topic, place.partition}};
}

/// How many pairs of the brokers share a rack.
int crowding(const Snapshot& snapshot, const std::vector<int>& brokers)
{
    int pairs = 0;
    for (const int first : brokers) {
        for (const int second : brokers) {
            const auto& [left, right] = std::pair(*snapshot.find(first), *snapshot.find(second));
            const bool rackUnknown = left.rack.isEmpty() && !(left.live && right.live);
            pairs += first < second && left.rack == right.rack && !rackUnknown ? 1 : 0;
        }
    }
    return pairs;
}

/// Tries every choice of live brokers in place of the live ones in `replicas`.
int leastCrowding(const Snapshot& snapshot, const std::vector<int>& replicas, const std::vector<int>& drained)
{
    std::vector<int> dead = replicas;
    std::erase_if(dead, [&](int id) { return snapshot.find(id)->live; });
    int least = INT_MAX;
    for (unsigned choice = 0; choice < 1U << snapshot.brokers.size(); ++choice) {
        if (std::popcount(choice) + dead.size() != replicas.size()) {
            continue;
        }
        std::vector<int> chosen = dead;
        for (size_t i = 0; i < snapshot.brokers.size(); ++i) {
            if ((choice >> i & 1) != 0 && snapshot.brokers[i].live && !contains(drained, snapshot.brokers[i].id)) {
                chosen.push_back(snapshot.brokers[i].id);
            }
        }
        least = chosen.size() == replicas.size() ? std::min(least, crowding(snapshot, chosen)) : least;
    }
    return least;
}

/// The hard rules, written down apart from the planner. Empty if the plan keeps them all.
QString brokenRule(const Snapshot& snapshot, const Goal& goal, const Plan& plan)
{
    const std::vector<int> drained = goal.kind == Goal::Kind::Drain ? goal.brokers : std::vector<int>();
    std::map<int, double> incoming;
    for (const Move& move : plan.moves) {
        const Snapshot::Partition& partition = *snapshot.find(move.place);
        if (std::set(move.after.begin(), move.after.end()).size() != move.after.size()) {
            return "a broker twice";
        }
        for (const int id : move.after) {
            if (contains(drained, id) || (!contains(partition.replicas, id) && !snapshot.find(id)->live)) {
                return "a dead or drained target";
            }
            if (!contains(partition.replicas, id)) {
                incoming[id] += std::max<std::int64_t>(partition.size, 0);
            }
        }
        if (move.after.size() != partition.replicas.size() && std::ssize(move.after) < partition.minIsr) {
            return "a factor below min.insync.replicas";
        }
        if (crowding(snapshot, move.after) > leastCrowding(snapshot, move.after, drained)) {
            return "racks closer than they need be: " + move.route();
        }
        if (partition.moving || partition.offline || move.before != partition.replicas) {
            return "a partition that cannot move";
        }
    }
    for (const auto& [id, bytes] : incoming) {
        const Snapshot::Broker& broker = *snapshot.find(id);
        if (broker.totalBytes > 0 && broker.totalBytes - broker.freeBytes + bytes > 0.8 * broker.totalBytes) {
            return "a disk over 80% full";
        }
    }
    return {};
}

bool reached(const Snapshot& snapshot, const Goal& goal, const Plan& plan)
{
    const auto targets = targetsOf(plan);
    return std::ranges::all_of(snapshot.partitions, [&](const Snapshot::Partition& partition) {
        const std::vector<int>& after =
            targets.contains(partition.place) ? targets.at(partition.place) : partition.replicas;
        if (goal.kind == Goal::Kind::ByHand) {
            return after ==
                   (partition.place == TopicPartition{goal.topic, goal.partition} ? goal.brokers : partition.replicas);
        }
        const bool resized = goal.kind == Goal::Kind::Factor && partition.place.topic == goal.topic;
        return std::ssize(after) == (resized ? goal.factor : std::ssize(partition.replicas)) &&
               (goal.kind != Goal::Kind::Drain ||
                std::ranges::none_of(after, [&](int id) { return contains(goal.brokers, id); }));
    });
}

} // namespace

class PlannerTest : public QObject {
    Q_OBJECT

private slots:
    void noPlanBreaksAHardRule()
    {
        std::map<Goal::Kind, int> withMoves;
        int incomplete = 0;
        for (unsigned seed = 0; seed < 600; ++seed) {
            const Snapshot snapshot = troubledCluster(seed);
            for (const Goal& goal : goalsFor(snapshot, seed)) {
                const auto plan = planMoves(snapshot, goal);
                if (!plan) {
                    continue;
                }
                const QString where = QString("Seed %1, goal %2: ").arg(seed).arg(static_cast<int>(goal.kind));
                const QString broken = brokenRule(snapshot, goal, *plan);
                QVERIFY2(broken.isEmpty(), qPrintable(where + broken));
                QVERIFY2(plan->complete ? reached(snapshot, goal, *plan) : !plan->notes.isEmpty(),
                         qPrintable(where + "neither met nor explained"));
                QVERIFY2(targetsOf(*plan) == targetsOf(must(planMoves(snapshot, goal))),
                         qPrintable(where + "not deterministic"));
                const auto checked = checkPlan(*plan, snapshot, goal.diskPercent);
                QVERIFY2(checked.has_value(), qPrintable(where + (checked ? "" : checked.error().text())));
                withMoves[goal.kind] += plan->moves.empty() ? 0 : 1;
                incomplete += plan->complete ? 0 : 1;
            }
        }
        QCOMPARE(withMoves.size(), 5);
        for (const auto& [kind, plans] : withMoves) {
            QVERIFY2(plans > 100,
                     qPrintable(QString("Only %1 plans of goal %2").arg(plans).arg(static_cast<int>(kind))));
        }
        QVERIFY(incomplete > 20);
    }

    void theJudgeOfRulesCanObject()
    {
        Snapshot snapshot = clusterOf({"a", "a", "b", "c", "c"}, {{{1, 3}, 100}});
        snapshot.brokers[3].live = false;
        snapshot.brokers[4] = {5, "c", true, 1000, 250};
        snapshot.partitions[0].minIsr = 2;
        for (const auto& [after, rule] : std::vector<std::pair<std::vector<int>, QString>>{
                 {{1, 1}, "twice"}, {{1, 2}, "racks"}, {{1, 4}, "dead"}, {{1}, "min.insync"}, {{1, 5}, "full"}}) {
            const Plan plan{"c", {{{"t", 0}, {1, 3}, after}}};
            VERIFY_HAS(brokenRule(snapshot, {}, plan), rule);
            QVERIFY(!checkPlan(plan, snapshot, defaultDiskPercent, RackRule::Refuse));
        }
        QCOMPARE(brokenRule(snapshot, {}, {"c", {{{"t", 0}, {1, 3}, {2, 3}}}}), "");
    }

    void skewedClustersEndEvenForLittleMoreThanTheirSurplus()
    {
        for (unsigned seed = 0; seed < 30; ++seed) {
            const int brokers = 3 * (2 + seed % 9);
            Snapshot snapshot =
                skewedCluster({brokers, seed % 2 == 0 ? 3 : 0, brokers * 40, static_cast<int>(seed % 3)}, seed);
            const Plan plan = must(planMoves(snapshot, {}));
            const Evenness evenness = Evenness::of(snapshot, targetsOf(plan));
            QVERIFY2(evenness.before > 1.1 && evenness.after <= 1.1 && evenness.copied <= 1.25,
                     qPrintable(QString("Seed %1: %2 to %3 for %4")
                                    .arg(seed)
                                    .arg(evenness.before)
                                    .arg(evenness.after)
                                    .arg(evenness.copied)));
        }
    }

    void busyLeadersAreReorderedAndNothingIsCopied()
    {
        const Snapshot snapshot = clusterOf({"", "", ""}, std::vector<Held>(30, {{1, 2, 3}, 1000, 10}));
        const Plan plan = must(planMoves(snapshot, {}));
        QCOMPARE(CopyCost(plan.moves).bytes(), 0);
        for (const BrokerEffect& effect : effectOf(snapshot, plan.moves)) {
            QCOMPARE(effect.after.leaderRate, 100);
        }
        QCOMPARE(plan.moves.size(), 20);
    }

    void aBusyBrokerWithNoOtherReplicaExchangesPartitions()
    {
        std::vector<Held> held(6, {{1}, 1000, 1e6});
        held.resize(12, {{2}, 1000, 0});
        held.resize(18, {{3}, 1000, 0});
        const Snapshot snapshot = clusterOf({"", "", ""}, held);
        for (const BrokerEffect& effect : effectOf(snapshot, must(planMoves(snapshot, {})).moves)) {
            QCOMPARE(effect.after.leaderRate, 2e6);
            QCOMPARE(effect.after.bytes, 6000);
        }
    }

    void aLowerFactorKeepsEnoughReplicasInSync()
    {
        Snapshot snapshot = clusterOf({"a", "a", "b"}, {{{1, 2, 3}, 100}});
        snapshot.partitions[0].minIsr = 2;
        snapshot.partitions[0].outOfSync = {3};
        const Plan plan = must(planMoves(snapshot, {.kind = Goal::Kind::Factor, .topic = "t", .factor = 2}));
        QVERIFY(plan.moves.empty() && !plan.complete);
        QVERIFY(!checkPlan({"c", {{{"t", 0}, {1, 2, 3}, {1, 3}}}}, snapshot, defaultDiskPercent));
    }

    void anUnknownSizeIsNotPreviewedAsZero()
    {
        const Snapshot snapshot = clusterOf({"", ""}, {{{1}, unknownSize}});
        const Plan plan = must(planMoves(snapshot, {Goal::Kind::Drain, {1}}));
        QCOMPARE(effectOf(snapshot, plan.moves)[1].after.bytesText(), format::unknown);
        VERIFY_HAS(CopyCost(plan.moves).text(1024), "an unknown amount to copy at");
    }

    void aNewBrokerGetsTrafficAsWellAsBytes()
    {
        std::vector<Held> held(4, {{1}, 1000, 1e6});
        held.resize(8, {{1}, 1001, 0});
        const Snapshot snapshot = clusterOf({"", ""}, held);
        const Plan plan = must(planMoves(snapshot, {}));
        QCOMPARE(effectOf(snapshot, plan.moves)[1].after.leaderRate, 2e6);
        QCOMPARE(plan.moves.size(), 4);
    }

    void aBrokerThatIsLeftOutGetsNothing()
    {
        const Snapshot snapshot = clusterOf({"", "", ""}, std::vector<Held>(12, {{1}, 100}));
        const auto effects = effectOf(snapshot, must(planMoves(snapshot, {Goal::Kind::Even, {3}})).moves);
        QCOMPARE(effects[1].after.bytes, 600);
        QCOMPARE(effects[2].after.replicas, 0);
    }

    void thePreviewCountsTheLeadersAsTheyAre()
    {
        Snapshot snapshot = clusterOf({"a", "b", "a"}, {{{1, 2}, 100}, {{2, 3}, 100}});
        snapshot.partitions[0].actingLeader = 2;
        QCOMPARE(effectOf(snapshot, {})[1].after.leaders, 2);
        VERIFY_HAS(must(planMoves(snapshot, {})).notes.join(' '), "The preferred replica does not lead t:0");
        VERIFY_HAS(must(planMoves(snapshot, {Goal::Kind::Drain, {2}})).notes.join(' '), "will span fewer racks");
    }

    void anEvenClusterIsLeftAlone()
    {
        QVERIFY(must(planMoves(clusterOf({"", ""}, {{{1}, 100}, {{1}, 5}, {{2}, 90}, {{2}, 5}}), {})).moves.empty());
    }

    void emptyPartitionsEvenOutTheCounts()
    {
        const Snapshot snapshot = clusterOf({"", "", ""}, std::vector<Held>(12, {{1}, 0}));
        for (const BrokerEffect& effect : effectOf(snapshot, must(planMoves(snapshot, {})).moves)) {
            QCOMPARE(effect.after.replicas, 4);
        }
    }

    void largePartitionsAreSwappedWhereNoneFits()
    {
        const Snapshot snapshot = clusterOf({"", ""}, {{{1}, 600}, {{1}, 600}, {{2}, 400}, {{2}, 400}});
        QCOMPARE(Evenness::of(snapshot, targetsOf(must(planMoves(snapshot, {})))).after, 1.0);
    }

    void aGoalThatCannotBeMetSaysWhy()
    {
        const auto notes = [](const Snapshot& snapshot, const Goal& goal = {}) {
            return must(planMoves(snapshot, goal)).notes.join('\n');
        };
        VERIFY_HAS(notes(clusterOf({"", "", ""}, {{{1}, 900}, {{2}, 50}, {{3}, 50}})),
                   "Partition t:0 alone holds 900 B");
        VERIFY_HAS(notes(clusterOf({"a", "b", "b"}, std::vector<Held>(20, {{1, 2}, 100}))),
                   "two replicas of a partition in one rack");
        VERIFY_HAS(notes(clusterOf({"", ""}, {{{1, 2}, 10, 900}, {{2, 1}, 10, 100}})),
                   "t:0 alone receives 90.0% of all bytes");

        Snapshot full = clusterOf({"", ""}, std::vector<Held>(10, {{1}, 100}));
        VERIFY_HAS(notes(full), "capacity of broker 2 is unknown");
        full.brokers[1] = {2, "", true, 1000, 400};
        VERIFY_HAS(notes(full), "over 80% full");
        const Plan drain = must(planMoves(full, {Goal::Kind::Drain, {1}}));
        QVERIFY(!drain.complete);
        QCOMPARE(drain.moves.size(), 2);
        QCOMPARE(must(planMoves(full, {.kind = Goal::Kind::Drain, .brokers = {1}, .diskPercent = 100})).moves.size(),
                 4);
    }

    void aGoalThatBreaksARuleIsRefused()
    {
        Snapshot snapshot = clusterOf({"a", "b", "c"}, {{{1, 2, 3}, 100}});
        snapshot.partitions[0].minIsr = 2;
        const auto refusal = [&](const Goal& goal) {
            return firstError(planMoves(snapshot, goal)).value_or(Error()).text();
        };
        VERIFY_HAS(refusal({Goal::Kind::Drain, {3}}), "too few brokers for the replicas of t:0");
        VERIFY_HAS(refusal({Goal::Kind::Drain, {9}}), "no broker 9");
        VERIFY_HAS(refusal({.kind = Goal::Kind::Factor, .topic = "t", .factor = 1}), "min.insync.replicas=2");
        VERIFY_HAS(refusal({.kind = Goal::Kind::Factor, .topic = "t", .factor = 4}), "from 1 to 3");
        VERIFY_HAS(refusal({.kind = Goal::Kind::Factor, .topic = "u", .factor = 2}), "'u' does not exist");
    }

    void aNewFactorKeepsEachLeaderAndItsData()
    {
        const Snapshot snapshot = clusterOf({"a", "b", "c", "a"}, {{{1}, 100}, {{2}, 100}, {{4, 3, 2, 1}, 100}});
        const Plan plan = must(planMoves(snapshot, {.kind = Goal::Kind::Factor, .topic = "t", .factor = 3}));
        QCOMPARE(plan.moves.size(), 3);
        for (const Move& move : plan.moves) {
            QCOMPARE(move.after.front(), move.before.front());
        }
        QCOMPARE(CopyCost(plan.moves).bytes(), 400);
    }

    void aFillMovesReplicasOnlyToTheNewBroker()
    {
        const Snapshot snapshot = skewedCluster({7, 0, 400, 2}, 5);
        const Plan plan = must(planMoves(snapshot, {Goal::Kind::Fill, {7}}));
        double mean = 0;
        const auto effects = effectOf(snapshot, plan.moves);
        for (const BrokerEffect& effect : effects) {
            QVERIFY(effect.broker.id == 7 || effect.after.bytes <= effect.before.bytes);
            mean += effect.after.bytes / 7.0;
        }
        QVERIFY(std::abs(effects.back().after.bytes / mean - 1) <= 0.1);
    }

    void theThrottleOutrunsTheInflow()
    {
        const CopyCost cost({{{"t", 0}, {1, 2}, {1, 3}, 1'000'000'000, 20e6}});
        // The leader sends each record to its old follower and to the new.
        QVERIFY(cost.proposedThrottle() >= 80e6 && cost.proposedThrottle() < 82e6);
        QCOMPARE(cost.seconds(50'000'000), 100);
        VERIFY_HAS(cost.throttleWarning(30'000'000), "t:0 will never finish");
        QCOMPARE(cost.throttleWarning(50'000'000), "");
        for (const char* typed : {"52428800", "50MiB", "50 mib/s"}) {
            QCOMPARE(must(parseThrottle(typed)), 52'428'800);
        }
        for (const char* typed : {"", "0", "-5", "fast", "2 TiB"}) {
            QVERIFY(!parseThrottle(typed));
        }
    }
};

QTEST_GUILESS_MAIN(PlannerTest)
#include "planner_test.moc"
