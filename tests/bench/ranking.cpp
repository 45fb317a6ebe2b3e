#include "models/lab/key_ranking.h"
#include "tests/bench/comparison.h"
#include "tests/support/programs.h"

#include <random>

namespace topicscope::bench {

void ranking()
{
    constexpr int records = 100'000;
    constexpr int fields = 50;
    std::mt19937_64 engine(records);
    Scenario scenario{.workload = {.pattern = KeyPattern::Sampled}};
    const auto contents = std::make_shared<Contents>();
    QByteArray lines;
    for (int record = 0; record < records; ++record) {
        // The fields range from two distinct values to a new one in each record. Half are text, and ten are nested.
        std::string value = R"({"nested":{)";
        for (int field = 0; field < fields; ++field) {
            const std::string number = std::to_string(engine() % (2ULL << (field % 25)));
            value += "\"field" + std::to_string(field) + "\":" + (field % 2 == 0 ? number : "\"value-" + number + '"') +
                     (field == 9 ? "}," : ",");
        }
        value.back() = '}';
        lines += QByteArray::fromStdString(value) + '\n';
        scenario.workload.sampled.append(engine() % 2 == 0 ? "acme"
                                                           : "tenant-" + QByteArray::number(quint64{engine() % 500}));
        contents->push_back(std::make_shared<RecordContent>(RecordContent{value}));
    }
    scenario.workload.contents = contents;
    const QString file = test::scratchFile("values.jsonl", lines);
    size_t candidates = 0;
    const auto rank = [&] {
        candidates = test::must(KeyRanking::prepare(scenario.workload, {}))->rank(scenario, {}).size();
    };
    const auto seconds = compare("Rank 50 fields of 100,000 records as keys", records,
                                 {{"Topicscope: every field, join and salt", [&] { return secondsOf(rank); }},
                                  {"jq: only read one field of each record",
                                   [&] { return secondsOf([&] { test::mustRun("jq", {".field49", file}); }); }}});
    judge(QString("%1 s for %2 candidates, %3× jq's speed")
              .arg(seconds[0], 0, 'f', 2)
              .arg(candidates)
              .arg(seconds[1] / seconds[0], 0, 'f', 1),
          "under 2 s", seconds[0] < 2);
}

} // namespace topicscope::bench
