#include "models/balance/plan_file.h"
#include "models/balance/snapshot_file.h"
#include "tests/bench/comparison.h"
#include "tests/support/generated_clusters.h"
#include "tests/support/programs.h"

namespace topicscope::bench {

using namespace test;

namespace {

constexpr unsigned clustersPerShape = 10;

Evenness evennessOf(const QString& snapshot, const QString& plan)
{
    return Evenness::of(must(loadSnapshot(snapshot)), targetsOf(must(loadPlan(plan))));
}

void generateWithKafka(const QStringList& snapshots)
{
    mustRun(LAUNCHER, QStringList{"tool", "java", SOURCE_DIR "/tests/oracles/kafka/GeneratePlan.java"} + snapshots);
}

Evenness worseOf(const Evenness& left, const Evenness& right)
{
    return {std::max(left.before, right.before), std::max(left.after, right.after),
            std::max(left.copied, right.copied)};
}

void planQuality()
{
    std::printf("\nPlans for skewed clusters: the fullest broker over the mean, and the bytes copied over the surplus\n"
                "  The worst of %u seeded clusters of each shape\n",
                clustersPerShape);
    const std::vector<ClusterShape> shapes{{3, 0, 90},       {4, 0, 120, 1},  {6, 3, 240},   {9, 3, 500, 3},
                                           {12, 4, 1000, 1}, {20, 0, 600, 2}, {30, 3, 3000}, {30, 0, 3000, 5}};
    Evenness worst;
    for (const ClusterShape& shape : shapes) {
        QStringList snapshots;
        for (unsigned seed = 0; seed < clustersPerShape; ++seed) {
            must(saveSnapshot(snapshots.emplace_back(scratchPath(QString("cluster-%1.json").arg(seed))),
                              skewedCluster(shape, seed)));
        }
        generateWithKafka(snapshots);
        Evenness ours;
        Evenness kafkas;
        for (const QString& snapshot : snapshots) {
            mustRun(cliProgram, {"balance", "--snapshot", snapshot, "--plan", snapshot + ".ours"});
            ours = worseOf(ours, evennessOf(snapshot, snapshot + ".ours"));
            kafkas = worseOf(kafkas, evennessOf(snapshot, snapshot + ".kafka"));
        }
        std::printf("  %2d brokers (%d new), %d racks, %4d partitions, at %.2f: Topicscope %.3f for %.2f; --generate "
                    "%.3f for %.2f\n",
                    shape.brokers, shape.newBrokers, shape.racks, shape.partitions, ours.before, ours.after,
                    ours.copied, kafkas.after, kafkas.copied);
        worst = worseOf(worst, ours);
    }
    judge(QString("at worst %1× the mean, for %2× the surplus").arg(figure(worst.after), figure(worst.copied)),
          "1.10× for 1.25×", worst.after <= 1.1 && worst.copied <= 1.25);
}

void planSpeed()
{
    const QString snapshot = scratchPath("large.json");
    must(saveSnapshot(snapshot, skewedCluster({30, 3, 100'000, 3}, 1)));
    double mostMegabytes = 0;
    const auto plan = [&] {
        const QString peak = scratchPath("peak");
        mustRun("/usr/bin/time",
                {"-f", "%M", "-o", peak, cliProgram, "balance", "--snapshot", snapshot, "--plan", snapshot + ".ours"});
        mostMegabytes = std::max(mostMegabytes, contentOf(peak).trimmed().toDouble() / 1000);
    };
    const auto seconds =
        compare("Planning 100,000 partitions on 30 brokers, as whole programs", 100'000,
                {{"topicscope-cli balance --snapshot", [&] { return secondsOf(plan); }},
                 {"Kafka's --generate", [&] { return secondsOf([&] { generateWithKafka({snapshot}); }); }}},
                3);
    const Evenness ours = evennessOf(snapshot, snapshot + ".ours");
    const Evenness kafkas = evennessOf(snapshot, snapshot + ".kafka");
    std::printf("  At %.2f: Topicscope %.3f for %.2f; --generate %.3f for %.2f\n", ours.before, ours.after, ours.copied,
                kafkas.after, kafkas.copied);
    judge(QString("%1 s and %2 MB, in %3× the time of --generate")
              .arg(figure(seconds[0]), figure(mostMegabytes), figure(seconds[0] / seconds[1])),
          "5 s and 500 MB", seconds[0] <= 5 && mostMegabytes <= 500);
}

} // namespace

void balancing()
{
    planQuality();
    planSpeed();
}

} // namespace topicscope::bench
