#include "models/cluster/changes.h"
#include "tests/bench/comparison.h"
#include "tests/support/brokers.h"

namespace topicscope::bench {

using namespace test;

void bulk()
{
    constexpr int topicCount = 500;
    constexpr int sampled = 10;
    const Brokers brokers({"--brokers", "3"});
    const GatedCluster cluster = brokers.connect().cluster;
    QStringList topics;
    QStringList options;
    for (int i = 0; i < topicCount; ++i) {
        must(createTopic(cluster, {topics.emplace_back(QString("bulk-%1").arg(i)), 1, 1}, {}));
        options << "--topic" << topics.back();
    }
    awaitOnEveryBroker(*cluster, topics.back());
    // Each round shortens the retention, so that the preview also works out what each topic would lose.
    qint64 retentionMs = 500'000'000;
    const auto nextRetention = [&] { return QString("retention.ms=%1").arg(retentionMs -= 1000); };
    QString ours;
    const auto together = [&] {
        mustRun(cliProgram, QStringList{"configs", "--alter", "--bootstrap-server", brokers.address(), "--add-config",
                                        ours = nextRetention()} +
                                options);
    };
    const auto loop = [&] {
        const QString retention = nextRetention();
        for (const QString& topic : topics.mid(0, sampled)) {
            brokers.tool("configs", {"--alter", "--topic", topic, "--add-config", retention});
        }
    };
    const auto seconds = compare(
        "Changing the retention of 500 topics, as whole programs", topicCount,
        {{"a loop over kafka-configs.sh, from 10 topics", [&] { return secondsOf(loop) * topicCount / sampled; }},
         {"topicscope-cli configs, with preview and read-back", [&] { return secondsOf(together); }}},
        3);
    if (brokers.tool("configs", {"--describe", "--entity-type", "topics"}).out.count("  " + ours + ' ') != topicCount) {
        qFatal("Kafka's tool does not find the new retention on every topic");
    }
    judge(QString("%1× as fast as the loop").arg(figure(seconds[0] / seconds[1])), "20×",
          seconds[0] / seconds[1] >= 20);
}

} // namespace topicscope::bench
