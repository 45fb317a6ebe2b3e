#include "models/routing/hashes.h"
#include "models/routing/partitioner.h"
#include "models/routing/readers.h"
#include "tests/support/oracle_vectors.h"

#include <QTest>

using namespace topicscope;
using namespace topicscope::test;

namespace {

const Partitioner& named(const QString& id)
{
    return *must(findPartitioner(id));
}

int place(const QString& id, Key key, int partitions)
{
    return named(id).place(key, partitions).value_or(-1);
}

QStringList answersOf(qsizetype count, const std::function<int(int)>& answer)
{
    QStringList answers;
    for (int i = 0; i < count; ++i) {
        answers.append(QString::number(answer(i)));
    }
    return answers;
}

} // namespace

class RoutingTest : public QObject {
    Q_OBJECT

    const KeyList m_keys = oracleKeys();

    void compareKeyed(const OracleLine& line, const std::function<std::optional<int>(Key)>& ours)
    {
        QCOMPARE(line.answers.size(), m_keys.size());
        for (int i = 0; i < m_keys.size(); ++i) {
            if (line.answers[i] != "?") {
                const auto partition = ours(asKey(m_keys[i]));
                const QString where = line.id + ' ' + m_keys[i].value_or("").toHex() + " -> ";
                QCOMPARE(where + (partition ? QString::number(*partition) : "*"), where + line.answers[i]);
            }
        }
    }

private slots:
    void keysGoWhereTheRealLibrariesPutThem()
    {
        QSet<const KeyRule*> verified;
        for (const OracleLine& line : oracleLines("keyed")) {
            const Partitioner& partitioner = named(line.id);
            compareKeyed(line, [&](Key key) { return partitioner.place(key, line.parameters[0].toInt()); });
            verified.insert(partitioner.keyRule);
        }
        // The docs name this one rule as coming from reading alone.
        for (const Partitioner& each : partitioners()) {
            QVERIFY2(verified.contains(each.keyRule) || each.id == "pulsar-cpp-java-string-arm", qPrintable(each.id));
        }
    }

    void oracleKeysReachTheMinimumIntegerOfEachHash()
    {
        for (const auto function : {hash::murmur2, hash::murmur3, hash::crc32, hash::fnv1a, hash::javaString}) {
            QVERIFY(std::ranges::any_of(m_keys,
                                        [&](const auto& key) { return key && function(*asKey(key)) == 0x80000000; }));
        }
    }

    void keylessSequencesAndSubtasksMatchTheRealLibraries()
    {
        for (const OracleLine& line : oracleLines("sequence")) {
            const Spreader next = named(line.id).spread->start({line.parameters[0].toInt()});
            QCOMPARE(answersOf(line.answers.size(), [&](int) { return next(100, 0); }), line.answers);
        }
        for (const OracleLine& line : oracleLines("subtasks")) {
            const auto partitionOf = [&](int subtask) {
                return named(line.id).spread->start({line.parameters[0].toInt(), subtask})(100, 0);
            };
            QCOMPARE(answersOf(line.answers.size(), partitionOf), line.answers);
        }
    }

    void readersMatchTheRealAssignors()
    {
        for (const OracleLine& line : oracleLines("readers")) {
            const Dispatcher readerOf =
                must(findReaderRule(line.id))
                    ->start({line.parameters[0].toInt(), static_cast<int>(line.answers.size()), line.parameters[1]});
            QCOMPARE(answersOf(line.answers.size(), [&](int partition) { return readerOf(partition, {}); }),
                     line.answers);
        }
        for (const OracleLine& line : oracleLines("keyby")) {
            const Dispatcher subtaskOf = must(findReaderRule("flink-keyby"))
                                             ->start({.readers = line.parameters[0].toInt(), .numericKeys = true});
            compareKeyed(line, [&](Key key) { return subtaskOf(0, key); });
        }
    }

    /// From the tests of Boost and of Pulsar's broker.
    void publishedVectorsMatch()
    {
        QCOMPARE(hash::boost(""), 2060355526954642342U);
        QCOMPARE(hash::boost("abc"), 2539195663733406973U);
        const QMap<QString, QList<int>> ring{{"consumer1", {18366, 39817, 60442}},
                                             {"consumer2", {6668, 52979, 63679}},
                                             {"consumer3", {14358, 29990, 65183}}};
        for (const auto& [consumer, points] : ring.asKeyValueRange()) {
            for (int point = 0; point < 3; ++point) {
                QVERIFY(points.contains(keySharedPoint(consumer, point)));
            }
        }
    }

    void clientsDisagreeAsUsersReported()
    {
        QCOMPARE(place("java", "TT0124", 15), 10);
        QCOMPARE(place("librdkafka", "TT0124", 15), 9);
        QCOMPARE(place("sarama", "TT0124", 15), 2);
        QCOMPARE(place("java", "thingäöüÄÖÜ", 10), 2);
        QCOMPARE(place("sarama", "1468509572224", 50), 48);
        QCOMPARE(hash::positive(hash::murmur3("k1")), 2110152746U);
        QCOMPARE(place("pulsar-murmur3", "k2", INT_MAX), 1479966664);
        QCOMPARE(place("pulsar-cpp-murmur3", "k2", INT_MAX), 1479966664);
    }

    void emptyAndNullKeysAreKeptApart()
    {
        QCOMPARE(place("librdkafka-consistent-random", "", 12), -1);
        QCOMPARE(place("librdkafka-consistent-random", std::nullopt, 12), -1);
        QCOMPARE(place("librdkafka-murmur2-random", "", 12), 9);
        QCOMPARE(place("librdkafka-murmur2-random", std::nullopt, 12), -1);
    }

    void everyOfferedSettingMakesThePairAgree()
    {
        QCOMPARE(waysToMatch(named("java"), named("librdkafka")).at(0).at(0)->setting, "partitioner=murmur2_random");
        for (const Partitioner& first : partitioners()) {
            for (const Partitioner& second : partitioners()) {
                for (const auto& way : waysToMatch(first, second)) {
                    // One change either meets the other client's rule, or is made on both sides of the same client.
                    const Partitioner* other = &first;
                    if (way.size() > 1) {
                        other = way[1];
                    } else if (first.client == second.client) {
                        other = way[0];
                    } else if (way[0]->client == first.client) {
                        other = &second;
                    }
                    for (const char* key : {"order-42", "é", "日本語"}) {
                        QVERIFY(way[0]->place(key, 9973));
                        QCOMPARE(way[0]->place(key, 9973), other->place(key, 9973));
                    }
                }
            }
        }
    }
};

QTEST_GUILESS_MAIN(RoutingTest)
#include "routing_test.moc"
