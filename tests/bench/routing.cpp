#include "models/lab/prediction.h"
#include "tests/bench/comparison.h"
#include "tests/support/programs.h"

#include <librdkafka/rdkafka.h>

namespace topicscope::bench {

using test::must;

void routing()
{
    const Scenario scenario{.workload = {.pattern = KeyPattern::Uuid, .records = 1'000'000}};
    const auto keys = must(generateKeys(scenario.workload));
    QHash<const KeyRule*, QString> oneForEachRule;
    for (const Partitioner& each : partitioners()) {
        if (each.keyRule) {
            oneForEachRule[each.keyRule] = each.id;
        }
    }
    const auto predicting = [&](const QStringList& ids) {
        return [&, ids] {
            return secondsOf([&] {
                for (const QString& id : ids) {
                    must(predict(scenario, id, *keys));
                }
            });
        };
    };
    const auto byLibrdkafka = [&] {
        for (const auto partitionOf :
             {rd_kafka_msg_partitioner_murmur2, rd_kafka_msg_partitioner_consistent, rd_kafka_msg_partitioner_fnv1a}) {
            for (size_t index = 0; index < keys->keyCount(); ++index) {
                const std::string_view key = *keys->key(index);
                partitionOf(nullptr, key.begin(), key.size(), scenario.partitions, nullptr, nullptr);
            }
        }
    };
    const auto seconds = compare(
        "Predict a million distinct UUID keys, on one thread", 1e6,
        {{QString("Topicscope, all %1 keyed rules").arg(oneForEachRule.size()), predicting(oneForEachRule.values())},
         {"Topicscope, murmur2, CRC-32 and FNV-1a", predicting({"java", "librdkafka", "sarama"})},
         {"librdkafka's own functions for those three", [&] { return secondsOf(byLibrdkafka); }}});
    judge(QString("%1 s for all, and %2× librdkafka's speed on its three")
              .arg(seconds[0], 0, 'f', 2)
              .arg(seconds[2] / seconds[1], 0, 'f', 2),
          "under 1 s", seconds[0] < 1);
}

} // namespace topicscope::bench
