#include "models/base/load.h"
#include "models/lab/sample_producers.h"
#include "models/workspace/workspace.h"
#include "tests/support/records.h"

#include <QProcess>

#include <future>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

constexpr int sendRate = 300;
constexpr int recordsInPartition = 20'000;

/// The command line, running while something happens to the cluster.
class RunningCli {
public:
    RunningCli(const Brokers& brokers, const QStringList& arguments)
    {
        m_process.start(cliProgram, arguments + QStringList{"--bootstrap-server", brokers.address()});
    }

    void awaitOutput() { m_process.waitForReadyRead(60'000); }

    Outcome finish()
    {
        std::ignore = QTest::qWaitFor([&] { return m_process.state() == QProcess::NotRunning; }, 120'000);
        return {m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1,
                m_process.readAllStandardOutput(), m_process.readAllStandardError()};
    }

private:
    QProcess m_process;
};

/// Has found its first match.
struct Search : RunningCli {
    Search(const Brokers& brokers, const QString& topic)
        : RunningCli(brokers, {"consume", "--topic", topic, "--exit-at-end", "--contains", "record"})
    {
        awaitOutput();
    }
};

} // namespace

/// Breaks a cluster of its own, so that the other tests keep theirs whole.
class FaultsTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{QStringList{"--brokers", "3"}};

    static void verifyHonest(const Outcome& search, bool mustBeComplete)
    {
        const bool foundAll = search.lines().size() == 3 * recordsInPartition;
        QVERIFY2(search.exitCode == 0 || search.exitCode == 1, qPrintable(search.err));
        QCOMPARE(search.exitCode == 0, foundAll);
        QCOMPARE(search.err.contains("Incomplete"), !foundAll);
        QVERIFY2(foundAll || !mustBeComplete, qPrintable(search.err));
    }

private slots:
    void brokersAreKilledFrozenAndRestartedUnderLoad()
    {
        const auto cluster = m_brokers.connect().cluster;
        const QString lone = m_brokers.newTopic("lone", {"--replica-assignment", "1,2,3"});
        const QString safe = m_brokers.newTopic(
            "safe", {"--partitions", "3", "--replication-factor", "3", "--config", "min.insync.replicas=2"});
        for (int partition = 0; partition < 3; ++partition) {
            m_brokers.send(lone, partition, recordsInPartition);
        }
        const Scenario scenario{.partitions = 3, .workload = {.pattern = KeyPattern::Sequential}};
        const auto keys = must(generateKeys(scenario.workload));
        // Idempotence holds only while no record times out, because librdkafka then resends under a new epoch.
        const ProducerSettings outlastsEachFault{.idempotence = true, .deliveryTimeoutMs = 180'000};
        const auto producers =
            must(SampleProducers::start(cluster, {.topic = safe,
                                                  .keys = keys,
                                                  .prediction = must(predict(scenario, "java", *keys)),
                                                  .settings = outlastsEachFault,
                                                  .rate = sendRate}));
        Workspace workspace(m_brokers.connect());
        double highestAtRest = 0;
        std::int64_t counted = 0;
        connect(&workspace.rates(), &Poller::updated, this, [&] {
            const Sample& sample = workspace.rates().lastSample();
            highestAtRest = std::max(highestAtRest, Load::of(sample.frame->topic(lone)).most);
            for (const std::int64_t records : sample.frame->layout->find(safe)->of(sample.records)) {
                counted += std::max<std::int64_t>(records, 0);
            }
        });
        const auto known = [&] {
            std::vector<bool> partitions;
            std::ranges::transform(workspace.rates().history().current().topic(lone), std::back_inserter(partitions),
                                   [](float rate) { return !std::isnan(rate); });
            return partitions;
        };
        const auto underReplicated = [&] {
            return std::ranges::any_of(workspace.metadata().find(safe)->partitions, &Partition::underReplicated);
        };
        // A broker that wakes answers from old metadata at first. It is back once it has rejoined the ISR.
        const auto healed = [&] { return known() == std::vector{true, true, true} && !underReplicated(); };
        AWAIT_WITHIN(30s, healed());

        Search duringKill(m_brokers, lone);
        m_brokers.launcher({"kill-broker", "2"});
        AWAIT_EQUAL_WITHIN(30s, known(), (std::vector{true, false, true}));
        verifyHonest(duringKill.finish(), false);
        const Outcome afterKill = Search(m_brokers, lone).finish();
        verifyHonest(afterKill, false);
        QCOMPARE(afterKill.lines().size(), 2 * recordsInPartition);
        m_brokers.launcher({"start-broker", "2"});
        AWAIT_WITHIN(120s, healed());

        Search duringFreeze(m_brokers, lone);
        m_brokers.launcher({"freeze-broker", "3"});
        AWAIT_EQUAL_WITHIN(30s, known(), (std::vector{true, true, false}));
        verifyHonest(duringFreeze.finish(), false);
        QTest::qWait(10'000);
        AWAIT_WITHIN(60s, underReplicated());
        AWAIT_EQUAL(known(), (std::vector{true, true, false}));
        m_brokers.launcher({"thaw-broker", "3"});
        verifyHonest(Search(m_brokers, lone).finish(), false);
        AWAIT_WITHIN(60s, healed());
        verifyHonest(Search(m_brokers, lone).finish(), true);

        const std::stop_source stop;
        stop.request_stop();
        const auto stopped = [&] { return producers->await(Clock::now() + 100ms, stop.get_token()); };
        AWAIT_WITHIN(60s, stopped().finished);
        const SendProgress progress = stopped();
        QStringList stored = m_brokers.kcat({"-C", "-e", "-q", "-t", safe, "-f", "%k\n"}).lines();
        QCOMPARE(stored.removeDuplicates(), 0);
        qInfo("%ld sent, %ld delivered, %lld read back", progress.sent, progress.report.delivered, stored.size());
        QVERIFY(progress.report.delivered > sendRate * 10);
        QVERIFY(stored.size() >= progress.report.delivered && stored.size() <= progress.sent);
        // A partition that comes back must not have its whole log counted as news.
        QCOMPARE(highestAtRest, 0.0);
        QVERIFY(counted > 0 && counted <= stored.size());
    }

    void whatIsStartedJustAfterAKillWaitsForTheElection()
    {
        const QString topic = m_brokers.newTopic("late", {"--replica-assignment", "2:1:3,1:3:2"});
        m_brokers.send(topic, 0, 10);
        m_brokers.send(topic, 1, 10);

        const QStringList reset{"groups", "--reset-offsets", "--group", "late", "--topic", topic, "--execute"};
        QCOMPARE(m_brokers.cli(reset + QStringList{"--to-earliest"}).exitCode, 0);

        m_brokers.launcher({"kill-broker", "2"});
        RunningCli tail(m_brokers, {"consume", "--topic", topic, "--max-messages", "2"});
        RunningCli search(m_brokers, {"consume", "--topic", topic, "--exit-at-end"});
        RunningCli shift(m_brokers, reset + QStringList{"--shift-by", "7"});
        const Outcome searched = search.finish();
        const Outcome shifted = shift.finish();
        for (const char* partition : {"0", "1"}) {
            mustRun("kcat", {"-b", m_brokers.address().section(',', 0, 0), "-P", "-t", topic, "-p", partition},
                    "new\n");
        }
        const Outcome tailed = tail.finish();
        m_brokers.launcher({"start-broker", "2"});

        VERIFY_HAS(searched.err, "Waiting for " + topic + ", partition 0");
        VERIFY_HAS(searched.err, "Complete: 20 records");
        VERIFY_HAS(shifted.err, "Reset and read back 2 partitions.");
        VERIFY_HAS(tailed.err, "Waiting for " + topic + ", partition 0");
        QCOMPARE(tailed.out, "new\nnew\n");
        QCOMPARE(tailed.exitCode, 0);
    }

    void anUncleanElectionDuringAReadMakesItIncomplete()
    {
        const auto cluster = m_brokers.connect().cluster;
        const QString topic = m_brokers.newTopic(
            "unclean", {"--replica-assignment", "1:2", "--config", "unclean.leader.election.enable=true"});
        // Twenty megabytes, which is more than a reader fetches ahead.
        const auto write = [&](char letter) {
            m_brokers.kcat({"-P", "-t", topic}, (QByteArray(400, letter) + '\n').repeated(50'000));
        };
        write('a');
        m_brokers.launcher({"stop-broker", "2"});
        write('b');
        // One read waits before the offsets that will be written again, and one waits among them.
        std::promise<void> release;
        const std::shared_future<void> released = release.get_future();
        std::atomic<int> waiting = 0;
        std::atomic<bool> sawNewLog = false;
        const auto readFrom = [&](std::int64_t offset) {
            const auto keep = [&, offset](const QString&, const RecordView& record, const Codecs&) {
                waiting += record.offset == offset ? 1 : 0;
                released.wait();
                sawNewLog = sawNewLog || record.value->starts_with('c');
                return Result<>();
            };
            return std::async(std::launch::async, [&, keep, offset] {
                return scan(*cluster, {.topics = {topic}, .start = {ScanStart::Kind::Offset, offset}}, {keep}, {});
            });
        };
        std::array reads{readFrom(0), readFrom(50'000)};
        const bool bothWait = QTest::qWaitFor([&] { return waiting == 2; }, 60'000);
        m_brokers.launcher({"kill-broker", "1"});
        m_brokers.launcher({"start-broker", "2"});
        write('c');
        release.set_value();
        m_brokers.launcher({"start-broker", "1"});
        QVERIFY(bothWait);
        for (auto& read : reads) {
            const ScanStatus status = must(read.get());
            VERIFY_HAS(status.summary(), "Incomplete");
            VERIFY_HAS(status.details().join(' '), "The log was truncated near offset 50,000");
        }
        QVERIFY(!sawNewLog);
    }

    void aChangeThatTimesOutHasAnUnknownOutcomeAndTheClusterComesBack()
    {
        Workspace workspace(m_brokers.connect());
        const auto& cluster = workspace.cluster();
        for (const char* broker : {"1", "2", "3"}) {
            m_brokers.launcher({"freeze-broker", broker});
        }
        auto change = std::async(std::launch::async, [&] { return createTopic(cluster, {"doubtful", 1, 1}, {}); });
        AWAIT_WITHIN(60s, workspace.outage().has_value());
        const Result<> result = change.get();
        for (const char* broker : {"1", "2", "3"}) {
            m_brokers.launcher({"thaw-broker", broker});
        }
        QVERIFY(!result && result.error().kind == ErrorKind::OutcomeUnknown);
        VERIFY_HAS(result.error().summary, "Outcome unknown");
        AWAIT_WITHIN(90s, !workspace.outage().has_value());
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(60s)); }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"
