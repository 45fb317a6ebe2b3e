#include "models/lab/analysis.h"
#include "tests/support/oracle_vectors.h"

#include <QCryptographicHash>

#include <map>
#include <set>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

/// With the values that tests/oracles/runs/record.py gives the real clients.
Workload keylessRecords(int count, int rate)
{
    static const Contents values = [] {
        Contents made;
        for (int number = 0; number < 20'000; ++number) {
            const QString digest =
                QCryptographicHash::hash(QByteArray::number(number), QCryptographicHash::Md5).toHex();
            const QString value =
                QString("{'id':'%1','customer':'customer-%2','status':'paid','currency':'EUR','total':'%3'}")
                    .arg(digest.left(16), digest.mid(16, 3), digest.mid(19, 5))
                    .replace('\'', '"');
            made.push_back(std::make_shared<RecordContent>(RecordContent{value.toStdString()}));
        }
        return made;
    }();
    const auto contents = std::make_shared<Contents>();
    for (int record = 0; record < count; ++record) {
        contents->push_back(values[record % values.size()]);
    }
    return {.pattern = KeyPattern::Sampled, .rate = rate, .sampled = KeyList(count), .contents = contents};
}

/// The figures of tests/oracles/README.md.
struct Stays {
    explicit Stays(const std::vector<int>& partitions)
    {
        std::vector<int> lengths;
        std::map<int, int> successors;
        int repeats = 0;
        int inTurn = 0;
        for (size_t record = 1, start = 0; record < partitions.size(); ++record) {
            const int before = partitions[record - 1];
            if (partitions[record] != before) {
                lengths.push_back(static_cast<int>(record - std::exchange(start, record)));
                repeats += successors.contains(before) ? 1 : 0;
                inTurn += successors.contains(before) && successors[before] == partitions[record] ? 1 : 0;
                successors[before] = partitions[record];
            }
        }
        std::ranges::sort(lengths);
        median = lengths.empty() ? static_cast<int>(partitions.size()) : lengths[lengths.size() / 2];
        percentInTurn = 100 * inTurn / std::max(repeats, 1);
        partitionsUsed = static_cast<int>(std::set(partitions.begin(), partitions.end()).size());
    }

    int median = 0;
    int percentInTurn = 0;
    int partitionsUsed = 0;
};

} // namespace

/// Holds the simulations against recorded runs of the real clients.
class RealRunsTest : public QObject {
    Q_OBJECT

private slots:
    void aSimulationFallsWithinTheRealRange_data()
    {
        QTest::addColumn<QString>("id");
        QTest::addColumn<QStringList>("settings");
        QTest::addColumn<QStringList>("real");
        for (const auto& [id, parameters, answers] : oracleLines("keyless")) {
            QTest::addRow("%s %s", qPrintable(id), qPrintable(parameters.join(' '))) << id << parameters << answers;
        }
    }

    void aSimulationFallsWithinTheRealRange()
    {
        QFETCH(QString, id);
        QFETCH(QStringList, settings);
        QFETCH(QStringList, real);
        Scenario scenario{.partitions = settings[5].toInt(),
                          .workload = keylessRecords(settings[4].toInt(), settings[3].toInt()),
                          .senders = {.settings = {{"batch.size", settings[0]},
                                                   {"linger.ms", settings[1]},
                                                   {"compression.type", settings[2]}}},
                          .flink = {.parallelism = 1, .brokers = settings.value(6, "1").toInt()}};
        if (id.endsWith(":empty-key")) {
            scenario.workload.sampled.fill(QByteArray(""));
        }
        const Stays simulated(
            must(predict(scenario, id.section(':', 0, 0), *must(generateKeys(scenario.workload))))->assignment);
        QVERIFY2(simulated.median >= real[0].toInt() && simulated.median <= real[2].toInt(),
                 qPrintable(QString("It stays for %1 records, and the real client for %2 to %3")
                                .arg(simulated.median)
                                .arg(real[0], real[2])));
        QCOMPARE(simulated.percentInTurn > 80, real[3].toInt() > 80);
        // Half of the partitions, or one, is a rule. A few idle ones are chance.
        QCOMPARE(simulated.partitionsUsed > 12, real[4].toInt() > 12);
        QCOMPARE(simulated.partitionsUsed == 1, real[4].toInt() == 1);
    }

    void flinkUsesThePartitionsThatWeSayAfterAGrowth()
    {
        for (const auto& [id, parameters, answers] : oracleLines("grown")) {
            const int partitions = parameters[2].toInt();
            const Scenario scenario{.partitions = partitions,
                                    .workload = {.pattern = KeyPattern::None, .records = 200'000},
                                    .partitioners = {},
                                    .flink = {.partitioner = id,
                                              .parallelism = parameters[0].toInt(),
                                              .addedPartitions = partitions - parameters[1].toInt()}};
            QStringList used(scenario.flink.parallelism);
            for (const auto& [flow, records] : must(flinkFlows(must(analyse(scenario)))).flows) {
                used[flow.first] += (used[flow.first].isEmpty() ? "" : ",") + QString::number(flow.second);
            }
            QCOMPARE(used, answers);
        }
        for (const auto& [id, parameters, answers] : oracleLines("grown-keys")) {
            for (int number = 0; number < answers.size(); ++number) {
                QCOMPARE(must(findPartitioner(id))->place("user-" + std::to_string(number), parameters[0].toInt()),
                         answers[number].toInt());
            }
        }
    }

    void pulsarDeliversToTheConsumersThatWeSay()
    {
        for (const auto& [id, parameters, answers] : oracleLines("subscription")) {
            const int partitions = parameters[1].toInt();
            const Dispatcher readerOf = must(findReaderRule(id))->start({parameters[0].toInt(), partitions});
            QStringList predicted;
            for (int number = 0; number < answers.size(); ++number) {
                predicted.append(QString::number(readerOf(number % partitions, "user-" + std::to_string(number))));
            }
            QCOMPARE(predicted, answers);
        }
    }
};

QTEST_GUILESS_MAIN(RealRunsTest)
#include "real_runs_test.moc"
