#include "models/balance/left_throttles.h"
#include "models/base/task.h"
#include "models/history/history_reader.h"
#include "models/workspace/workspace.h"
#include "tests/support/consumers.h"
#include "tests/support/live_clients.h"
#include "tests/support/real_moves.h"
#include "tests/support/records.h"
#include "tests/support/running_cli.h"
#include "tests/support/transactional_producer.h"

#include <QDir>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QStandardPaths>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

/// `topicscope-cli watch`, for as long as this lives.
class RunningWatch : public RunningCli {
public:
    explicit RunningWatch(const QStringList& arguments)
        : RunningCli(QStringList{"watch", "--interval-ms", "1000"} + arguments)
    {
    }

    /// Waits for the problem to open or to close, and returns its line. Ends the test program if it never does.
    QJsonObject await(const QString& state, const QString& id)
    {
        const QString change = state + ' ' + id;
        if (!QTest::qWaitFor([&] { return changes().contains(change); }, 150'000)) {
            qFatal("'%s' never became %s. The watch printed: %s", qPrintable(id), qPrintable(state),
                   qPrintable(changes().join(", ")));
        }
        const qsizetype index = changes().indexOf(change);
        return lines()[index];
    }

    /// Such as "open hot-partition orders".
    QStringList changes()
    {
        QStringList all;
        for (const QJsonObject& line : lines()) {
            all.append(line["state"].toString() + ' ' + line["id"].toString());
        }
        return all;
    }
};

} // namespace

/// Provokes every problem at once on real brokers, since each takes up to two minutes to open and close.
class RealProblemsTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{{"--set", "transaction.partition.verification.enable=false"}};
    Connection m_connection = m_brokers.connect();
    QString m_history = scratchPath("history.sqlite");
    QString m_metrics = scratchPath("metrics.prom");
    const QString m_oddGroup = "odd \"name\" \\ <b>";
    std::optional<PacedWriter> m_writer;
    std::map<QString, PacedConsumer> m_consumers;
    std::optional<TransactionalProducer> m_transaction;
    std::jthread m_churn;
    std::optional<RunningWatch> m_watch;

    void create(const QString& topic, int partitions, const QMap<QString, QString>& configs = {},
                const std::vector<std::vector<int>>& replicas = {})
    {
        must(createTopic(m_connection.cluster, {topic, partitions, 3, configs, replicas}, {}));
        awaitOnEveryBroker(*m_connection.cluster, topic);
    }

    void consume(const QString& group, const QString& topic, const ConsumerHabits& habits = {})
    {
        m_consumers.try_emplace(group, m_brokers, group, topic, habits);
    }

    void changeSettings(const std::function<void(WatchSettings&)>& change) const
    {
        must(Workspace(m_connection).problems().changeSettings(change));
    }

    /// The cells of each line that one of Kafka's tools prints below its header.
    [[nodiscard]] QList<QStringList> kafkaTransactions(const QStringList& arguments) const
    {
        QList<QStringList> rows;
        for (const QString& line : m_brokers.tool("transactions", arguments).lines().mid(1)) {
            rows.append(line.simplified().split(' '));
        }
        return rows;
    }

private slots:
    void initTestCase()
    {
        for (const QString topic : {"steady", "hot", "stalls", "stops"}) {
            create(topic, 3);
        }
        create("slow", 1, {{"retention.ms", "900000"}});
        create("held", 1);
        create("purged", 1);
        create("hangs", 1);
        create("heavy", 1, {}, {{1}});
        create("fragile", 1, {{"min.insync.replicas", "3"}}, {{2, 1, 3}});
        create("lonely", 1, {}, {{2}});
        put(m_connection.cluster, "heavy", std::vector(24, Draft{.value = std::string(900'000, 'x')}));
        m_brokers.tool("configs", {"--alter", "--entity-type", "brokers", "--entity-name", "3", "--add-config",
                                   "leader.replication.throttled.rate=1048576"});
        changeSettings([](WatchSettings& settings) {
            settings.thresholds = {{Threshold::Kind::Lag, "laggard", 1000}, {Threshold::Kind::RateAbove, "hot", 150}};
            // Any real disk is fuller than this.
            settings.diskPercent = 1;
        });

        m_writer.emplace(m_brokers);
        for (const auto& [topic, rates] : std::map<QString, std::vector<int>>{{"steady", {30, 30, 30}},
                                                                              {"hot", {5, 200, 5}},
                                                                              {"stalls", {194, 194, 12}},
                                                                              {"stops", {5, 5, 5}},
                                                                              {"slow", {100}},
                                                                              {"held", {10}}}) {
            m_writer->setRates(topic, rates);
        }
        consume(m_oddGroup, "steady");
        consume("flink", "steady", {.commitMs = 40'000, .assigned = {0, 1, 2}});
        consume("billing", "stalls");
        consume("laggard", "slow", {.recordsPerSecond = 40});
        consume("reader", "held");
        m_brokers.send("purged", 0, 5);
        consume("overtaken", "purged");
        m_transaction.emplace(m_brokers.address(), "held");
        AWAIT_EQUAL_WITHIN(
            60s, m_connection.cluster->groups()->commits({"billing"}, {}).front().value_or(Commits()).size(), 3);
        m_consumers.at("billing").stallOn(2);
        m_transaction->begin("uncommitted");
        writeHangingTransaction(m_brokers, "hangs", 4711);
        m_brokers.send("hangs", 0, 3);
        consume("restless", "steady");
        m_churn = std::jthread([this](const std::stop_token& stop) {
            while (sleepUntil(Clock::now() + 1s, stop)) {
                const PacedConsumer visitor(m_brokers, "restless", "steady");
                sleepUntil(Clock::now() + 6s, stop);
            }
        });
        m_watch.emplace(
            QStringList{"--bootstrap-server", m_brokers.address(), "--history", m_history, "--prometheus", m_metrics});
    }

    void recordsDeletedUnreadAreCounted()
    {
        AWAIT_EQUAL_WITHIN(60s, lagsByKafkaTool(m_brokers, "overtaken").value(0).section(' ', 0, 0), "5");
        m_consumers.at("overtaken").stallOn(0);
        m_brokers.send("purged", 0, 20);
        must(deleteRecords(m_connection.cluster, {"purged", 0}, 17, {}));
        VERIFY_HAS(m_watch->await("open", "records-lost overtaken purged")["evidence"].toString(),
                   "12 offsets were deleted");
        m_consumers.at("overtaken").stallOn(-1);
    }

    void pastRatesAddUpToWhatWasWritten()
    {
        constexpr qint64 hourMs = 3'600'000;
        const qint64 fromMs = Clock::epochMs() - 10 * hourMs - 1234;
        create("night", 2);
        const std::vector<int> written{0, 300, 7, 0, 2000, 45};
        std::vector<Draft> drafts;
        for (int hour = 0; hour < std::ssize(written); ++hour) {
            for (int record = 0; record < written[hour]; ++record) {
                drafts.push_back(
                    {.key = hour == 4 && record % 4 > 0 ? "private-spike" : "key-" + std::to_string(record),
                     .timestamp = fromMs + hour * hourMs + hourMs * record / written[hour],
                     .partition = 1});
            }
        }
        put(m_connection.cluster, "night", drafts);
        const auto range = [&](int from, int to) {
            return QStringList{"--topic",     "night",
                               "--from-time", QString::number(fromMs + from * hourMs),
                               "--to-time",   QString::number(fromMs + to * hourMs)};
        };
        const auto counts = [&](int partition) {
            std::vector<int> all;
            for (const QJsonObject& line :
                 m_brokers.cli(QStringList{"rates", "--json", "--interval-ms", "3600000"} + range(0, 6)).jsonLines()) {
                if (line["partition"] == partition) {
                    all.push_back(line["records"].toInt(-1));
                }
            }
            return all;
        };
        QCOMPARE(counts(1), written);
        QCOMPARE(counts(0), std::vector<int>(6, 0));

        const QJsonObject spike = m_brokers.cli(QStringList{"diagnose", "--json"} + range(4, 5)).jsonLines().value(0);
        VERIFY_HAS(QJsonDocument(spike).toJson(), "private-spike");
        QVERIFY(!m_brokers.cli(QStringList{"diagnose"} + range(0, 4)).out.contains("private-spike"));
        VERIFY_HAS(m_brokers.cli(QStringList{"report"} + range(4, 5)).out, R"(| "private-spike" | 75.0% | 1 |)");
        const QString page = scratchPath("report.html");
        QCOMPARE(m_brokers.cli(QStringList{"report", "--mask-keys", "--output", page} + range(4, 5)).exitCode, 0);
        VERIFY_HAS(contentOf(page), "<td>75.0%</td>");
        QVERIFY(contentOf(page).contains("<svg") && !contentOf(page).contains("private-") &&
                !contentOf(page).contains("key-"));

        must(deleteRecords(m_connection.cluster, {"night", 1}, 303, {}));
        QCOMPARE(counts(1), (std::vector<int>{-1, -1, -1, 0, 2000, 45}));
    }

    /// A record gets its timestamp before the brokers have it. So the two agree exactly only at a moment when none is
    /// on its way, which is at a live sample that finds nothing new after a burst.
    void pastRatesAgreeWithLiveOnes()
    {
        create("overlap", 1);
        RunningCli live(
            {"rates", "--bootstrap-server", m_brokers.address(), "--topic", "overlap", "--interval-ms", "200"});
        int counted = 0;
        qsizetype seen = 0;
        QString restedAt;
        const auto restsAt = [&](int end) {
            while (seen < live.lines().size()) {
                const QJsonObject line = live.lines()[seen++];
                counted += line["records"].toInt();
                if (line["end"] == end && line["records"] == 0) {
                    restedAt = line["time"].toString();
                    return true;
                }
            }
            return false;
        };
        AWAIT(restsAt(0));
        for (int end = 0; const int burst : {120, 1, 3000}) {
            const QString from = restedAt;
            counted = 0;
            end += burst;
            m_brokers.send("overlap", 0, burst);
            AWAIT(restsAt(end));
            QCOMPARE(counted, burst);

            const qint64 spanMs = QDateTime::fromString(from, Qt::ISODateWithMs)
                                      .msecsTo(QDateTime::fromString(restedAt, Qt::ISODateWithMs));
            const QList<QJsonObject> past =
                m_brokers
                    .cli({"rates", "--json", "--topic", "overlap", "--interval-ms", QString::number(spanMs),
                          "--from-time", from, "--to-time", restedAt})
                    .jsonLines();
            QCOMPARE(past.size(), 1);
            QCOMPARE(past[0]["end"], end);
            QCOMPARE(past[0]["records"], burst);
            QVERIFY(std::abs(past[0]["rate"].toDouble() - 1000.0 * burst / spanMs) < 0.001);
        }
    }

    void onlyTheHangingTransactionCanBeAborted()
    {
        VERIFY_HAS(m_watch->await("open", "open-transaction 4711")["statement"].toString(),
                   "The hanging transaction of producer 4711");
        const QStringList theirs = kafkaTransactions({"describe", "--transactional-id", "held"}).value(0);
        const QJsonObject ours =
            m_brokers.cli({"transactions", "--describe", "--transactional-id", "held", "--json"}).jsonLines().value(0);
        QStringList cells;
        for (const char* field :
             {"coordinator", "transactional_id", "producer_id", "producer_epoch", "state", "timeout_ms"}) {
            cells.append(ours[field].toVariant().toString());
        }
        QCOMPARE(cells, theirs.mid(0, 6));

        const QList<QJsonObject> hanging = m_brokers.cli({"transactions", "--find-hanging", "--json"}).jsonLines();
        QCOMPARE(hanging.size(), 1);
        const QStringList theirHanging =
            kafkaTransactions({"find-hanging", "--topic", "hangs", "--max-transaction-timeout", "0"}).value(0);
        QCOMPARE(theirHanging.mid(0, 3), (QStringList{"hangs", "0", "4711"}));
        QCOMPARE(hanging[0]["start_offset"].toVariant().toString(), theirHanging.value(5));

        const QJsonObject open = m_watch->await("open", "open-transaction " + cells[2]);
        VERIFY_HAS(open["statement"].toString(), "transaction held of producer " + cells[2]);
        VERIFY_HAS(open["evidence"].toString(), "Groups waiting: reader.");
        const QString start =
            kafkaTransactions({"describe-producers", "--topic", "held", "--partition", "0"}).value(0).last();
        const Outcome refused =
            m_brokers.cli({"transactions", "--abort", "--topic", "held", "--partition", "0", "--start-offset", start});
        QCOMPARE(refused.exitCode, 1);
        VERIFY_HAS(refused.err, "is not hanging");
        m_transaction->commit();

        QCOMPARE(
            m_brokers.cli({"transactions", "--abort", "--topic", "hangs", "--partition", "0", "--start-offset", "0"})
                .exitCode,
            0);
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-q", "-t", "hangs", "-f", "%o\n"}).lines(), (QStringList{"1", "2", "3"}));
    }

    void eachProblemOpens()
    {
        const QJsonObject stuck = m_watch->await("open", "stuck-partition billing stalls 2");
        QVERIFY(stuck["group"] == "billing" && stuck["topic"] == "stalls" && stuck["partition"] == 2 &&
                stuck["broker"].isNull());
        QCOMPARE(stuck["offset"].toVariant().toString(),
                 lagsByKafkaTool(m_brokers, "billing").value(2).section(' ', 0, 0));
        QCOMPARE(m_watch->await("open", "hot-partition hot")["partition"], 1);
        QCOMPARE(m_watch->await("open", "forgotten-throttle")["broker"], 3);
        for (const char* id : {"uneven-cluster", "disk-filling 1", "rate-threshold hot rate-above=150",
                               "lag-threshold laggard lag=1000", "group-rebalancing restless"}) {
            m_watch->await("open", id);
        }
        m_churn = {};
        m_writer->setRates("hot", {30, 30, 30});
        m_watch->await("open", "lag-growing laggard slow");
        VERIFY_HAS(m_watch->await("open", "retention-loss laggard slow")["statement"].toString(),
                   ": retention may delete them in about ");
        // By now the topic has been watched for over a minute.
        QTest::qWait(8000);
        m_writer->setRates("stops", {});
    }

    void promtoolAcceptsTheMetrics()
    {
        const QByteArray metrics = contentOf(m_metrics);
        const Outcome checked = run(SOURCE_DIR "/tests/support/promtool.sh", {"check", "metrics"}, metrics);
        QVERIFY2(checked.exitCode == 0, qPrintable(checked.err));
        VERIFY_HAS(metrics, R"(kind="stuck-partition"} 1)");
        VERIFY_HAS(metrics, "group=\"odd \\\"name\\\" \\\\ <b>\",topic=\"steady\"}");
        VERIFY_HAS(metrics, "topicscope_group_lag_seconds{");
    }

    void eachProblemClosesAfterItsFix()
    {
        m_consumers.at("billing").stallOn(-1);
        m_consumers.at("laggard").setRate(100'000);
        must(deleteTopic(m_connection.cluster, "heavy", {}));
        Metadata metadata = must(m_connection.cluster->metadata(Cluster::Detail::None, {}));
        // A broker may go on listing a deleted topic for a moment.
        metadata.topics.push_back({.name = "deleted-meanwhile"});
        VERIFY_OK(removeThrottles(m_connection.cluster,
                                  must(readLeftThrottles(*m_connection.cluster, metadata, true, {})), {}));
        QCOMPARE(throttlesByKafkaTool(m_brokers, "steady"), QStringList());
        changeSettings([](WatchSettings& settings) { settings.diskPercent = 100; });
        m_watch->await("open", "traffic-stopped stops");
        m_writer->setRates("stops", {5, 5, 5});
        const QStringList opened = m_watch->changes().filter("open ");
        for (const QString& change : opened) {
            m_watch->await("closed", change.section(' ', 1));
        }
        // Nothing opened twice, and the healthy groups and topics raised nothing.
        QCOMPARE(m_watch->changes().size(), 2 * opened.size());
        QStringList ids = opened;
        ids.replaceInStrings(QRegularExpression("^open | \\d+$"), "").sort();
        QCOMPARE(ids, (QStringList{"disk-filling", "disk-filling", "disk-filling", "forgotten-throttle",
                                   "group-rebalancing restless", "hot-partition hot", "lag-growing laggard slow",
                                   "lag-threshold laggard lag=1000", "open-transaction", "open-transaction",
                                   "rate-threshold hot rate-above=150", "records-lost overtaken purged",
                                   "retention-loss laggard slow", "stuck-partition billing stalls",
                                   "traffic-stopped stops", "uneven-cluster"}));
    }

    void aDeadBrokerAndItsAftermathOpenAndClose()
    {
        m_consumers.clear();
        m_writer.reset();
        m_transaction.reset();
        m_brokers.launcher({"kill-broker", "2"});
        const QStringList ids{"broker-down 2", "offline-partitions", "below-min-isr", "under-replicated"};
        for (const QString& id : ids) {
            QCOMPARE(m_watch->await("open", id)["broker"], 2);
        }
        m_brokers.launcher({"start-broker", "2"});
        for (const QString& id : ids) {
            m_watch->await("closed", id);
        }
        m_watch->await("open", "misplaced-leaders");
        QCOMPARE(m_brokers.cli({"balance", "--elect"}).exitCode, 0);
        m_watch->await("closed", "misplaced-leaders");
    }

    void theHistorySurvivesAKill()
    {
        m_watch->kill();
        const Outcome restarted = m_brokers.cli({"watch", "--seconds", "3", "--history", m_history});
        QVERIFY2(restarted.exitCode == 0 && !restarted.err.contains("history"), qPrintable(restarted.err));
        const QString report = m_brokers.cli({"report", "--history", m_history, "--seconds", "0"}).out;
        for (const char* text : {"Broker 2 went down", "Broker 2 came up", "The leader changed in", "The ISR shrank in",
                                 "The members of restless changed", "Group billing is stuck on partition 2",
                                 "Abort the hanging transaction", "Remove 1 replication throttle"}) {
            VERIFY_HAS(report, text);
        }
        const auto recorded = [&](Measure measure, const QString& name) {
            return must(readSeries(m_history, measure, name, 0, Clock::epochMs()));
        };
        QVERIFY(std::abs(recorded(Measure::Rate, "stalls").parts.at("2").at(1) - 12) < 1);
        // Its lag was above the threshold for longer than the time between two writes.
        QVERIFY(Load::of(recorded(Measure::Lag, "laggard").parts.at("slow")).most > 1000);
        QVERIFY(Load::of(recorded(Measure::Size, "heavy").parts.at("0")).most > 21e6);
        QVERIFY(!(contentOf(m_history) + (QFile::exists(m_history + "-wal") ? contentOf(m_history + "-wal") : ""))
                     .contains("private-"));
    }

    void cleanupTestCase()
    {
        m_churn = {};
        QDir(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/topicscope/watch")
            .removeRecursively();
    }
};

QTEST_GUILESS_MAIN(RealProblemsTest)
#include "problems_test.moc"
