#include "models/cluster/windowed_key.h"
#include "models/diagnosis/producer_census.h"
#include "models/diagnosis/resize.h"
#include "models/diagnosis/rule_mixture.h"
#include "models/diagnosis/sampler.h"
#include "tests/support/memory_cluster.h"
#include "tests/support/programs.h"

#include <QUuid>

#include <random>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using Verdict = Authorship::Verdict;
using Kind = Cause::Kind;

constexpr std::int64_t noon = 1'700'000'000'000;

/// A topic that is written a record every 100 ms.
struct Log {
    explicit Log(int partitions) : builder("t", partitions) {}

    void add(const std::optional<std::string>& key, int partition)
    {
        builder.add(key, partition, noon + 100 * std::ssize(builder.sample().records));
    }

    void write(const KeyRule& rule, int count, const std::string& stem, int keys, int times = 1)
    {
        for (int i = 0; i < keys * times; ++i) {
            const std::string key = stem + std::to_string(i % keys);
            add(key, rule.partition(key, count));
        }
    }

    Diagnosis diagnose() { return Diagnosis(builder.sample()); }

    SampleBuilder builder;
};

std::string keyOf(int shape, int number)
{
    switch (shape) {
    case 0:
        return std::to_string(number);
    case 1:
        return "user-" + std::to_string(number);
    case 2:
        return QString("order-%1-eu").arg(number, 6, 10, QChar('0')).toStdString();
    case 3:
        return QUuid::createUuidV5({}, QByteArray::number(number)).toString(QUuid::WithoutBraces).toStdString();
    case 4:
        return {'\0', '\0', static_cast<char>(number >> 8), static_cast<char>(number)};
    default:
        return "größe" + std::to_string(number * 7);
    }
}

/// A topic with a random count, kind of key and mix of writers, some of which ignore keys.
struct Generated {
    enum Loose { None, Random, InTurn, Sticky, ByNumber, OnePartition };

    explicit Generated(unsigned seed)
        : random(seed), partitions(pick({2, 3, 4, 5, 6, 8, 10, 12, 16, 30, 64})), log(partitions)
    {
        const int shape = below(6);
        const int keys = pick({2, 3, 8, 20, 100, 1000, 3000});
        const bool skewed = below(3) == 0;
        const auto loose = below(2) == 0 ? None : static_cast<Loose>(1 + below(5));
        for (int writers = loose == None ? 1 + below(2) : below(2); writers > 0; --writers) {
            truth.push_back({mixture::keyRules()[below(static_cast<int>(mixture::keyRules().size()))],
                             below(4) == 0 ? 2 + below(partitions - 1) : partitions});
        }
        const int records = pick({keys, 3 * keys, 6000});
        int stuck = 0;
        for (int i = 0; i < records; ++i) {
            const int number = skewed ? below(1 + below(1 + below(keys))) : i % keys;
            const std::string key = keyOf(shape, number);
            stuck = i % 40 == 0 ? below(partitions) : stuck;
            const std::array byLoose{0, below(partitions), i % partitions, stuck, number % partitions, partitions - 1};
            const size_t lastWriter = truth.size() - (loose == None ? 1 : 0);
            const size_t writer = below(10) < 7 ? 0 : lastWriter;
            log.add(key, writer < truth.size() ? truth[writer].rule->partition(key, truth[writer].partitions)
                                               : byLoose[loose]);
        }
        story = QString("seed %1: %2 partitions, %3 keys of shape %4, %5 records, loose %6")
                    .arg(seed)
                    .arg(partitions)
                    .arg(keys)
                    .arg(shape)
                    .arg(records)
                    .arg(loose);
        for (const auto& [rule, count] : truth) {
            story += QString(", %1 at %2").arg(rule->name).arg(count);
        }
        easy = loose == None && keys >= 1000 && partitions >= 6 && truth.front().partitions == partitions;
    }

    int below(int bound) { return static_cast<int>(random() % bound); }
    int pick(std::initializer_list<int> values) { return values.begin()[below(static_cast<int>(values.size()))]; }

    std::mt19937 random;
    int partitions;
    Log log;
    mixture::Model truth;
    QString story;
    bool easy = false;
};

bool names(const Writer& writer, const mixture::Hypothesis& hypothesis)
{
    return writer.partitions == hypothesis.partitions && std::ranges::count(writer.rules, hypothesis.rule) > 0;
}

/// A key's number modulo the count can be exactly its string hash. The diagnosis must then say that it may be either.
bool admitsCounting(const Writer& writer, const Diagnosis& diagnosis)
{
    return writer.likeCounting && diagnosis.writersStatement().contains("round-robin over numbered keys");
}

} // namespace

class DiagnosisTest : public QObject {
    Q_OBJECT

private slots:
    void aWindowDoesNotHideAHotKey()
    {
        Log log(12);
        for (int i = 0; i < 4000; ++i) {
            const std::string user = i % 2 == 0 ? "alice" : "user-" + std::to_string(i % 500);
            log.add(WindowedKey{user, noon + i / 10 * 60'000LL}.bytes(), *partitioners().front().place(user, 12));
        }
        const Diagnosis diagnosis = log.diagnose();
        QCOMPARE(diagnosis.causes.at(0).kind, Kind::HotKey);
        QCOMPARE(diagnosis.authorship.verdict, Verdict::Identified);
        VERIFY_HAS(diagnosis.causes[0].statement, "alice");
    }

    void generatedTopicsNameNoWrongRule()
    {
        int easy = 0;
        int named = 0;
        QStringList wrong;
        const int topics = std::max(600, qEnvironmentVariableIntValue("TOPICSCOPE_GENERATED_TOPICS"));
        for (int seed = 0; seed < topics; ++seed) {
            Generated topic(seed);
            const Diagnosis diagnosis = topic.log.diagnose();
            const auto& writers = diagnosis.authorship.writers;
            named += writers.empty() ? 0 : 1;
            for (const Writer& writer : writers) {
                if (std::ranges::none_of(topic.truth, [&](const auto& each) { return names(writer, each); }) &&
                    !admitsCounting(writer, diagnosis)) {
                    wrong.append(topic.story + ". Wrong: " + diagnosis.writersStatement());
                }
            }
            // Naming nothing would pass the check above.
            if (topic.easy) {
                ++easy;
                if (std::ranges::none_of(writers, [&](const Writer& each) { return names(each, topic.truth[0]); })) {
                    wrong.append(topic.story + ". Missed: " + diagnosis.writersStatement());
                }
            }
        }
        qInfo("%d topics, %d with a rule named, %d that had to have one", topics, named, easy);
        QVERIFY(easy > 30);
        for (const QString& each : wrong) {
            qWarning("%s", qPrintable(each));
        }
        QCOMPARE(wrong.size(), 0);
    }

    void rulesThatAgreeOnTheseKeysAreReportedTogether()
    {
        Log powerOfTwo(8);
        powerOfTwo.write(rule::fnvPositive, 8, "k", 500);
        const Diagnosis alike = powerOfTwo.diagnose();
        QCOMPARE(alike.authorship.writers.size(), 1U);
        QCOMPARE(alike.authorship.writers[0].rules, (std::vector{&rule::fnvPositive, &rule::fnvUnsigned}));
        VERIFY_HAS(alike.writersDetails().join(' '), "cannot be told apart");

        Log other(12);
        other.write(rule::fnvPositive, 12, "k", 500);
        QCOMPARE(other.diagnose().authorship.writers.at(0).rules, std::vector{&rule::fnvPositive});
    }

    void aSmallSecondWriterIsFound()
    {
        Log log(12);
        log.write(rule::murmur2, 12, "k", 5000);
        log.write(rule::crc32, 12, "k", 40);
        const Diagnosis diagnosis = log.diagnose();
        QCOMPARE(diagnosis.authorship.writers.size(), 2U);
        QCOMPARE(diagnosis.authorship.writers[1].likeliest, &rule::crc32);
        VERIFY_HAS(diagnosis.writersDetails().join(' '), "librdkafka CRC-32 took over from Java murmur2");
        log.write(rule::murmur2, 12, "k", 40);
        VERIFY_HAS(log.diagnose().writersDetails().join(' '), "partitioner=murmur2_random");
    }

    void aRuleShowsThroughAWriterThatScattersTheSameKeys()
    {
        Log log(6);
        log.write(rule::murmur2, 6, "k", 50, 140);
        for (int i = 0; i < 3000; ++i) {
            log.add("k" + std::to_string(i / 60), i % 6);
        }
        const Authorship found = log.diagnose().authorship;
        QCOMPARE(found.writers.size(), 1U);
        QVERIFY(std::abs(found.writers[0].share - 0.7) < 0.01 && std::abs(found.unexplained - 0.3) < 0.01);
    }

    void growthIsDatedAndAStaleProducerIsNamed()
    {
        Log log(12);
        log.write(rule::murmur2, 4, "k", 1000);
        log.write(rule::murmur2, 6, "k", 1000);
        log.write(rule::murmur2, 12, "k", 5000);
        const Diagnosis grown = log.diagnose();
        QCOMPARE(grown.authorship.growths.size(), 2U);
        for (const auto& [growth, time] :
             {std::pair{grown.authorship.growths[0], noon + 100'000}, {grown.authorship.growths[1], noon + 200'000}}) {
            QVERIFY(growth.timeMs && *growth.timeMs >= time && *growth.timeMs < time + 2000);
        }
        QVERIFY(!grown.writersDetails().join(' ').contains("still used"));
        log.write(rule::murmur2, 6, "k", 100);
        VERIFY_HAS(log.diagnose().writersDetails().join(' '), "A producer still used the old count of 6");
    }

    void twoCountsSideBySideGetNoDate()
    {
        Log log(12);
        for (int i = 0; i < 2000; ++i) {
            log.write(rule::murmur2, i % 2 == 0 ? 6 : 12, std::to_string(i), 1);
        }
        const Authorship found = log.diagnose().authorship;
        QCOMPARE(found.growths.size(), 1U);
        QVERIFY(!found.growths[0].timeMs);
    }

    void causes_data()
    {
        using Writing = std::function<void(Log&)>;
        QTest::addColumn<Writing>("write");
        QTest::addColumn<Kind>("kind");
        QTest::addColumn<Verdict>("verdict");
        QTest::addColumn<QString>("evidence");
        const auto add = [](const char* name, const Writing& write, Kind kind, Verdict verdict, const char* evidence) {
            QTest::newRow(name) << write << kind << verdict << evidence;
        };
        const auto placed = [](bool keyed, const std::function<int(int)>& partitionOf) {
            return [=](Log& log) {
                for (int i = 0; i < 6000; ++i) {
                    log.add(keyed ? std::optional(keyOf(3, i % 1000)) : std::nullopt, partitionOf(i));
                }
            };
        };
        const auto hashed = [](int count, int keys, int times, int hot = 0) {
            return [=](Log& log) {
                log.write(rule::murmur2, count, "k", keys, times);
                log.write(rule::murmur2, count, "whale", 1, hot);
            };
        };
        add("even", hashed(12, 9000, 1), Kind::Even, Verdict::Identified, "The load is even");
        add("hot key", hashed(12, 3000, 1, 2000), Kind::HotKey, Verdict::Identified, "whale0");
        add(
            "two hot keys",
            [](Log& log) {
                log.write(rule::murmur2, 12, "k", 3000);
                log.write(rule::murmur2, 12, "whale", 2, 1500);
            },
            Kind::HotKey, Verdict::Identified, "Hot keys share a partition");
        add(
            "two hot partitions",
            [](Log& log) {
                log.write(rule::crc32, 12, "k", 3000);
                log.write(rule::crc32, 12, "whale", 2, 1500);
            },
            Kind::HotKey, Verdict::Identified, "Also hot");
        add(
            "empty keys",
            [](Log& log) {
                log.write(rule::crc32, 12, "k", 3000);
                for (int i = 0; i < 3000; ++i) {
                    log.add("", i / 1000);
                }
            },
            Kind::StickyBatches, Verdict::Identified, "or an empty one");
        add(
            "large records",
            [](Log& log) {
                log.write(rule::murmur2, 12, "k", 9000);
                log.builder.add("big", rule::murmur2.partition("big", 12), noon, 1'000'000);
            },
            Kind::LargeRecords, Verdict::Identified, "big");
        add("three keys", hashed(12, 3, 500), Kind::TooFewKeys, Verdict::TooLittleEvidence, "3 keys");
        add("thirty keys", hashed(12, 30, 100), Kind::TooFewKeys, Verdict::Identified, "30 keys");
        add("five records", hashed(12, 5, 1), Kind::TooFewRecords, Verdict::TooLittleEvidence, "5 records");
        add("old count", hashed(6, 3000, 1), Kind::UnwrittenPartitions, Verdict::Identified,
            "as if the topic had only 6");
        add("sticky", placed(false, [](int i) { return i / 1500 * 3 + 1; }), Kind::StickyBatches, Verdict::NoKeys,
            "about 1,500 at a time");
        add("fixed", placed(false, [](int i) { return i % 4; }), Kind::UnwrittenPartitions, Verdict::NoKeys,
            "parallelism of 4");
        add("fixed, keyed", placed(true, [](int i) { return i % 3; }), Kind::UnwrittenPartitions, Verdict::KeysIgnored,
            "(3–11)");
        add("one partition", placed(true, [](int) { return 7; }), Kind::UnwrittenPartitions, Verdict::KeysIgnored,
            "11 of the 12");
        add("custom", placed(true, [](int i) { return i % 1000 < 400 ? 2 : i % 1000 % 12; }), Kind::Unexplained,
            Verdict::UnknownRule, "Partition 2");
    }

    void causes()
    {
        QFETCH(std::function<void(Log&)>, write);
        Log log(12);
        write(log);
        const Diagnosis diagnosis = log.diagnose();
        QFETCH(QString, evidence);
        VERIFY_HAS(diagnosis.causes.front().statement, evidence);
        QTEST(diagnosis.causes.front().kind, "kind");
        QTEST(diagnosis.authorship.verdict, "verdict");
    }

    void keysThatCouldSpreadEvenlyAreNotSaidToBeUnable()
    {
        const auto causeFor = [](const std::vector<int>& keysEach) {
            Log log(static_cast<int>(keysEach.size()));
            std::vector<int> left = keysEach;
            for (int number = 0; std::ranges::max(left) > 0; ++number) {
                const std::string key = "k" + std::to_string(number);
                const int partition = rule::murmur2.partition(key, static_cast<int>(left.size()));
                for (int copy = left[partition]-- > 0 ? 200 : 0; copy > 0; --copy) {
                    log.add(key, partition);
                }
            }
            return log.diagnose().causes.front();
        };
        QCOMPARE(causeFor({7, 7, 6}).kind, Kind::Even);
        VERIFY_HAS(causeFor({11, 5, 4}).statement, "for hashing to spread them evenly: 20 keys on 3 partitions. An "
                                                   "even split would put at most 7 on each partition.");
        VERIFY_HAS(causeFor({2, 1, 1}).statement, "4 keys cannot spread evenly");
    }

    void aProducerThatASampleCaughtOnceIsNotPinned()
    {
        Log log(12);
        TopicSample& sample = log.builder.sample();
        for (int number = 0; sample.records.size() < 300; ++number) {
            const std::string key = "k" + std::to_string(number);
            const auto batch = static_cast<int>(sample.records.size() / 150);
            if (rule::murmur2.partition(key, 12) == 3) {
                log.builder.add(batch == 0 ? Key(key) : Key(), 3, noon, 100);
                sample.records.back().weight = 500;
                sample.records.back().batch = batch;
            }
        }
        for (const std::int64_t id : {7, 8}) {
            sample.batches.push_back({{.recordCount = 150, .storedBytes = 16'000, .producerId = id}, 3, 150, 16'000});
        }
        const auto census = must(ProducerCensus::of(sample));
        QCOMPARE(census->producers.size(), 2U);
        QCOMPARE(std::ranges::count(census->producers, true, &SampledProducer::pinned), 0);
    }

    void aPreviewWeighsKeysAndTrafficApart()
    {
        // Kafka's Java client puts this key in partition 10 of 15, so in 0 of 5.
        Log log(5);
        for (int i = 0; i < 600; ++i) {
            log.add(i < 400 ? std::optional<std::string>("TT0124") : std::nullopt, 0);
        }
        const Diagnosis diagnosis = log.diagnose();
        const ResizeModel java(diagnosis, must(findPartitioner("java")));
        const Resize grown = java.at(15);
        QCOMPARE(grown.movedKeys, 1.0);
        QCOMPARE(grown.movedRecords, 2.0 / 3);
        QCOMPARE(grown.loads[10], 2.0 / 3);
        QCOMPARE(grown.loads[0], 1.0 / 3);
        QCOMPARE(java.at(5).movedKeys, 0.0);
        QCOMPARE(java.at(5).loads[0], 1.0);
        VERIFY_HAS(ResizeModel(diagnosis, nullptr).assumptions().join(' '), "The preview assumes Java murmur2");

        const Resize fixed = ResizeModel(diagnosis, must(findPartitioner("flink-fixed"))).at(15);
        QVERIFY(std::isnan(fixed.movedKeys));
        QCOMPARE(fixed.loads[0], 1.0);
    }

    void aPreviewPromisesNoCureForATiltWhoseRuleIsUnknown()
    {
        Log log(12);
        log.write(rule::murmur2, 12, "k", 3000);
        for (int i = 0; i < 3000; ++i) {
            log.add("whale", (rule::murmur2.partition("whale", 12) + 1) % 12);
            log.add(std::nullopt, i % 12);
        }
        const Resize grown = ResizeModel(log.diagnose(), nullptr).at(24);
        QVERIFY(grown.load().most > 1.0 / 3);
        QVERIFY(grown.loads[23] > 0.02);
    }

    void aSampleWaitsForASilentClusterButNotForAnOfflineTopic()
    {
        MemoryCluster memory;
        memory.addTopic("orders", 2);
        memory.append("orders", 1, 50);
        Topic topic = *must(memory.metadata(Cluster::Detail::None, {})).find("orders");
        int silentAnswers = 3;
        memory.inject(MemoryCluster::Call::Sweep, [&](const std::stop_token&) -> Result<> {
            return silentAnswers-- > 0 ? fail(ErrorKind::TimedOut, "") : Result<>();
        });
        QCOMPARE(must(sampleTopic(memory, topic, {}, {})).records.size(), 50);

        silentAnswers = 3;
        topic.partitions[0].leader = topic.partitions[1].leader = std::nullopt;
        const auto offline = sampleTopic(memory, topic, {}, {});
        QVERIFY(!offline);
        QCOMPARE(offline.error().summary, "Partition 0: The partition has no leader.");
    }

    void aPartitionThatWasNotReadIsNotIdle()
    {
        Log log(4);
        for (int i = 0; i < 3000; ++i) {
            log.add(std::nullopt, i % 3);
        }
        log.builder.sample().unread = {3};
        const Diagnosis diagnosis = log.diagnose();
        QVERIFY(std::isnan(diagnosis.census.loads()[3]));
        QCOMPARE(diagnosis.causes.front().kind, Kind::Even);
    }
};

QTEST_GUILESS_MAIN(DiagnosisTest)
#include "diagnosis_test.moc"
