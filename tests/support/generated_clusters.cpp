#include "tests/support/generated_clusters.h"

#include <random>

namespace topicscope::test {
namespace {

QString rackName(int index)
{
    return "rack-" + QString::number(index);
}

} // namespace

Snapshot skewedCluster(const ClusterShape& shape, unsigned seed)
{
    std::mt19937 random(seed);
    Snapshot snapshot{.clusterId = "generated"};
    std::vector<double> brokerWeights;
    for (int id = 1; id <= shape.brokers; ++id) {
        snapshot.brokers.push_back({id, shape.racks > 0 ? rackName(id % shape.racks) : QString()});
        brokerWeights.push_back(id > shape.brokers - shape.newBrokers ? 0
                                                                      : std::lognormal_distribution(0.0, 0.6)(random));
    }
    std::discrete_distribution<int> pick(brokerWeights.begin(), brokerWeights.end());
    for (int topic = 0; std::ssize(snapshot.partitions) < shape.partitions; ++topic) {
        const QString name = QString("topic-%1").arg(topic, 5, 10, QChar('0'));
        const size_t factor = std::min<size_t>(1 + random() % 3, shape.brokers - shape.newBrokers);
        const double size = 1e8 * std::lognormal_distribution(0.0, shape.sizeSpread)(random);
        const int count = std::min<int>(3 + random() % 34, shape.partitions - snapshot.partitions.size());
        for (int partition = 0; partition < count; ++partition) {
            std::vector<int> replicas;
            while (replicas.size() < factor) {
                const int id = pick(random) + 1;
                const bool rackTaken = std::ranges::any_of(
                    replicas, [&](int other) { return shape.racks > 0 && other % shape.racks == id % shape.racks; });
                if (!contains(replicas, id) && !rackTaken) {
                    replicas.push_back(id);
                }
            }
            const double own = size * std::lognormal_distribution(0.0, 0.4)(random);
            snapshot.partitions.push_back({{name, partition}, replicas, std::llround(own), own / 86'400, 1});
        }
    }
    snapshot.complete();
    return snapshot;
}

Snapshot troubledCluster(unsigned seed)
{
    std::mt19937 random(seed);
    const auto oneIn = [&](unsigned chances) { return random() % chances == 0; };
    const int brokers = 2 + random() % 9;
    const int racks = random() % 5;
    const bool ailing = oneIn(2);
    Snapshot snapshot{.clusterId = "generated"};
    std::vector<int> ids;
    for (int i = 0; i < brokers; ++i) {
        ids.push_back(i * 3 + random() % 3);
        snapshot.brokers.push_back(
            {ids.back(), racks > 0 ? rackName(random() % racks) : QString(), i == 0 || !ailing || !oneIn(6)});
    }
    // The last broker may be new.
    ids.resize(oneIn(2) ? brokers - 1 : brokers);
    std::map<int, std::int64_t> held;
    for (int topic = 1 + random() % 8; topic > 0; --topic) {
        const int factor = 1 + random() % std::min<size_t>(ids.size(), 4);
        const int minIsr = 1 + random() % factor;
        for (int partition = random() % 12; partition >= 0; --partition) {
            std::ranges::shuffle(ids, random);
            Snapshot::Partition made{{"t" + QString::number(topic), partition},
                                     {ids.begin(), ids.begin() + factor},
                                     oneIn(8) ? 0 : std::llround(1e6 * std::lognormal_distribution(0.0, 1.5)(random)),
                                     1.0 * (random() % 1000),
                                     minIsr};
            for (const int id : made.replicas) {
                held[id] += made.size;
                if (!snapshot.find(id)->live || (ailing && oneIn(25))) {
                    made.outOfSync.push_back(id);
                }
            }
            made.offline = made.outOfSync.size() == made.replicas.size();
            made.moving = ailing && oneIn(30);
            made.size = ailing && oneIn(30) ? unknownSize : made.size;
            snapshot.partitions.push_back(std::move(made));
        }
    }
    for (Snapshot::Broker& broker : snapshot.brokers) {
        if (!oneIn(4)) {
            broker.freeBytes = 1e6 * (oneIn(3) ? random() % 30 : 1000);
            broker.totalBytes = held[broker.id] + broker.freeBytes + 1'000'000;
        }
    }
    snapshot.complete();
    return snapshot;
}

std::map<TopicPartition, std::vector<int>> targetsOf(const Plan& plan)
{
    std::map<TopicPartition, std::vector<int>> targets;
    for (const Move& move : plan.moves) {
        targets[move.place] = move.after;
    }
    return targets;
}

Evenness Evenness::of(const Snapshot& snapshot, const std::map<TopicPartition, std::vector<int>>& targets)
{
    std::map<int, double> before;
    std::map<int, double> after;
    double mean = 0;
    double copied = 0;
    for (const Snapshot::Partition& partition : snapshot.partitions) {
        for (const int id : partition.replicas) {
            before[id] += partition.size;
            mean += 1.0 * partition.size / snapshot.brokers.size();
        }
        const auto target = targets.find(partition.place);
        for (const int id : target == targets.end() ? partition.replicas : target->second) {
            after[id] += partition.size;
            copied += contains(partition.replicas, id) ? 0 : partition.size;
        }
    }
    Evenness evenness;
    double surplus = 0;
    for (const Snapshot::Broker& broker : snapshot.brokers) {
        surplus += std::max(before[broker.id] - mean, 0.0);
        evenness.before = std::max(evenness.before, before[broker.id] / mean);
        evenness.after = std::max(evenness.after, after[broker.id] / mean);
    }
    evenness.copied = copied / surplus;
    return evenness;
}

} // namespace topicscope::test
