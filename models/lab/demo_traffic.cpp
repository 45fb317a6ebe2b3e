#include "models/lab/demo_traffic.h"

#include "models/base/task.h"
#include "models/cluster/changes.h"
#include "models/lab/demo_groups.h"
#include "models/lab/sample_producers.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

struct Demo {
    QString topic;
    int partitions = 0;
    Workload workload;
    double swing = 0;
    QString partitioner = "java";
};

const std::array<Demo, 6> demos{{
    {"clicks",
     6,
     {.pattern = KeyPattern::Uniform, .keyTemplate = "visitor-{n}", .distinctKeys = 20'000, .rate = 900},
     0.3},
    {"logins", 6, {.pattern = KeyPattern::Uniform, .distinctKeys = 2000, .rate = 280}, 0.1},
    {"logins", 6, {.pattern = KeyPattern::Uniform, .distinctKeys = 2000, .rate = 120, .seed = 2}, 0.1, "librdkafka"},
    {"orders",
     12,
     {.pattern = KeyPattern::Zipf, .keyTemplate = "customer-{n}", .zipfExponent = 1.15, .rate = 1800},
     0.15},
    {"payments", 8, {.pattern = KeyPattern::Uniform, .keyTemplate = "region-{n}", .distinctKeys = 4, .rate = 300}, 0.2},
    {"uploads", 12, {.pattern = KeyPattern::Uniform, .keyTemplate = "file-{n}", .distinctKeys = 5000, .rate = 24}, 0.2},
}};

/// It has few records but most of the bytes, and one replica of each partition.
const QString largeTopic = "uploads";

/// Only the first three brokers get replicas, and the first gets most of the large topic, which leaves something to
/// balance.
std::vector<std::vector<int>> demoAssignment(const Demo& demo, const std::vector<Broker>& brokers)
{
    const int used = std::min(3, static_cast<int>(brokers.size()));
    std::vector<std::vector<int>> assignment(demo.partitions);
    for (int partition = 0; partition < demo.partitions; ++partition) {
        if (demo.topic == largeTopic) {
            assignment[partition] = {brokers[partition < demo.partitions * 2 / 3 ? 0 : (1 + partition % 2) % used].id};
            continue;
        }
        for (int replica = 0; replica < used; ++replica) {
            assignment[partition].push_back(brokers[(partition + replica) % used].id);
        }
    }
    return assignment;
}

/// JSON that is worth searching, with a number that goes up from record to record.
std::string demoValue(const QString& topic, Key key, std::int64_t number)
{
    size_t mixed = qHash(number);
    const auto pick = [&](const QStringList& words) {
        return words[static_cast<qsizetype>((mixed /= 7) % words.size())];
    };
    const QString amount = QString::number(static_cast<double>(mixed % 19'900 + 100) / 100, 'f', 2);
    QString fields;
    if (topic == "clicks") {
        fields = QString(R"("page":"%1")").arg(pick({"/", "/search", "/cart", "/checkout"}));
    } else if (topic == largeTopic) {
        fields = QString(R"("content":"%1")").arg(QString::number(mixed, 36).rightJustified(16, '0').repeated(2048));
    } else if (topic == "logins") {
        fields = QString(R"("method":"%1")").arg(pick({"password", "passkey", "sso"}));
    } else {
        fields = QString(R"("amount":%1,"status":"%2")").arg(amount, pick({"open", "paid", "paid", "refunded"}));
    }
    if (topic == "orders") {
        // A finer key than the customer: each customer has many carts, and each cart has a few records.
        const size_t cart =
            qHash(QByteArrayView(key.value_or("")), static_cast<size_t>(number / 200 * 16 + qHash(~number) % 16));
        fields += QString(R"(,"cart":"cart-%1")").arg(cart % 0xffffffff, 8, 16, QChar('0'));
    }
    return QString(R"({"%1":%2,%3})").arg(topic.chopped(1), QString::number(number), fields).toStdString();
}

Result<std::unique_ptr<SampleProducers>> feed(const GatedCluster& cluster, const Demo& demo, int partitions,
                                              std::atomic<std::int64_t>& sent)
{
    const Scenario scenario{.partitions = partitions, .workload = demo.workload};
    return generateKeys(demo.workload).and_then([&](const std::shared_ptr<const KeyStream>& keys) {
        return predict(scenario, demo.partitioner, *keys)
            .and_then([&](const std::shared_ptr<const Prediction>& prediction) {
                return SampleProducers::start(
                    cluster, {.topic = demo.topic,
                              .keys = keys,
                              .prediction = prediction,
                              // Java's producer is idempotent by default, and librdkafka's is not.
                              .settings = {.lingerMs = 100, .idempotence = demo.partitioner == "java"},
                              .nextValue = [&demo, &sent](Key key) { return demoValue(demo.topic, key, ++sent); },
                              .rate = demo.workload.rate,
                              .swing = demo.swing});
            });
    });
}

/// Returns each demo topic's partition count, or 0 for a deleted topic.
Result<std::array<int, demos.size()>> partitionCounts(Cluster& cluster, const std::stop_token& stop)
{
    return cluster.metadata(Cluster::Detail::None, stop).map([](const Metadata& metadata) {
        std::array<int, demos.size()> counts{};
        for (size_t i = 0; i < demos.size(); ++i) {
            const Topic* topic = metadata.find(demos[i].topic);
            counts[i] = topic ? topic->partitionCount() : 0;
        }
        return counts;
    });
}

Result<> createTopics(const GatedCluster& cluster, const std::stop_token& stop)
{
    const auto metadata = cluster->metadata(Cluster::Detail::None, stop);
    if (!metadata) {
        return Failure(metadata.error());
    }
    for (const Demo& demo : demos) {
        const bool secondWriter = &*std::ranges::find(demos, demo.topic, &Demo::topic) != &demo;
        if (secondWriter || metadata->find(demo.topic)) {
            continue;
        }
        const auto assignment = demoAssignment(demo, metadata->brokers);
        const int replicas = static_cast<int>(assignment.front().size());
        // Short retention, since the window may stay open all day.
        const QMap<QString, QString> configs{
            {"retention.ms", "900000"}, {"segment.ms", "300000"}, {"min.insync.replicas", replicas == 3 ? "2" : "1"}};
        auto created = createTopic(cluster, {demo.topic, demo.partitions, replicas, configs, assignment}, stop);
        if (!created && created.error().kind != ErrorKind::AlreadyExists) {
            return created;
        }
        if (const auto ready = awaitTopic(*cluster, demo.topic, stop); !ready) {
            return Failure(ready.error());
        }
    }
    return {};
}

} // namespace

Result<> runDemoTraffic(const GatedCluster& cluster, const std::function<void()>& flowing, const std::stop_token& stop)
{
    if (auto created = createTopics(cluster, stop); !created) {
        return created;
    }
    std::map<QString, std::atomic<std::int64_t>> sent;
    std::array<std::unique_ptr<SampleProducers>, demos.size()> feeds;
    std::array<int, demos.size()> fedCounts{};
    bool announced = false;
    const std::jthread readers([&](const std::stop_token& over) { runDemoGroups(cluster, over); });
    do {
        // A real producer would take five minutes to notice new partitions; the demo shows them in use at once.
        const auto counts = partitionCounts(*cluster, stop).value_or(fedCounts);
        for (size_t i = 0; i < demos.size(); ++i) {
            if (counts[i] == fedCounts[i]) {
                continue;
            }
            feeds[i].reset();
            fedCounts[i] = 0;
            if (auto started = counts[i] > 0 ? feed(cluster, demos[i], counts[i], sent[demos[i].topic]) : cancelled()) {
                feeds[i] = std::move(*started);
                fedCounts[i] = counts[i];
            }
        }
        if (!std::exchange(announced, true)) {
            flowing();
        }
    } while (sleepUntil(Clock::now() + 2s, stop));
    return {};
}

} // namespace topicscope
