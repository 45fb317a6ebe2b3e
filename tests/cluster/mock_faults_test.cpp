#include "models/cluster/logged_producer.h"
#include "models/diagnosis/sampler.h"
#include "models/groups/offset_reset.h"
#include "models/kafka/wire/produce_messages.h"
#include "tests/support/closed_port.h"
#include "tests/support/http_stub.h"
#include "tests/support/kafka_clients.h"
#include "tests/support/mapping_dialer.h"
#include "tests/support/mock_cluster.h"
#include "tests/support/records.h"

#include <future>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

constexpr int fetchRequest = 1;

/// A mock cluster whose topic-0 has ten records.
struct TenRecords {
    MockCluster mock{1};

    TenRecords()
    {
        mock.createTopics(1, 1);
        mustRun("kcat", {"-b", mock.address(), "-P", "-t", "topic-0"}, QByteArray("record\n").repeated(10));
    }

    /// Through the client that the test's row names.
    [[nodiscard]] std::shared_ptr<Cluster> cluster() const
    {
        const QFETCH(bool, wire);
        if (!wire) {
            return withoutWire(mock.address());
        }
        const auto gated = std::make_shared<GatedCluster>(must(connectTo({"mock", mock.address()}, {})).cluster);
        return {gated, &**gated};
    }
};

} // namespace

class MockFaultsTest : public QObject {
    Q_OBJECT

private slots:
    void aRefusedOffsetLookupNamesItsCause_data()
    {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("consume") << QStringList{"consume", "--from-time", "1780000000000", "--exit-at-end"};
        QTest::newRow("diagnose") << QStringList{"diagnose"};
        QTest::newRow("rates") << QStringList{"rates", "--samples", "1", "--interval-ms", "3000"};
    }

    void aRefusedOffsetLookupNamesItsCause()
    {
        const QFETCH(QStringList, command);
        const MockCluster mock(1);
        mock.createTopics(1, 1);
        constexpr int listOffsetsRequest = 2;
        const std::vector errors(500, RD_KAFKA_RESP_ERR_UNSUPPORTED_FOR_MESSAGE_FORMAT);
        rd_kafka_mock_push_request_errors_array(mock.get(), listOffsetsRequest, errors.size(), errors.data());
        const Outcome outcome = cli(command + QStringList{"--topic", "topic-0", "--bootstrap-server", mock.address()});
        QCOMPARE(outcome.exitCode, 1);
        VERIFY_HAS(outcome.err, "The topic's message format does not support that request.");
        VERIFY_HAS(outcome.err, "Use an offset instead of a time.");
        QVERIFY(!outcome.err.contains("does not answer"));
    }

    void everyPartitionGetsATurnThoughTheLeadersKeepChanging()
    {
        const MockCluster mock(1);
        mock.createTopics(40, 250);
        const Connection connection = must(connectTo({"mock", mock.address()}, {}));
        const auto reader = connection.cluster->offsetReader(connection.metadata, LogEnd::End);
        rd_kafka_mock_broker_set_rtt(mock.get(), 1, 200);
        std::vector<bool> answered(10'000);
        const auto sweepOnce = [&] {
            reader->retarget(connection.metadata);
            // Time for the first few requests only.
            const auto readings = reader->sweep(Clock::now() + 350ms, {});
            for (size_t i = 0; i < readings.size(); ++i) {
                answered[i] = answered[i] || readings[i].offset == 0;
            }
            return std::ranges::count(readings, 0, &OffsetReading::offset);
        };
        for (int sweep = 0; sweep < 80 && std::ranges::count(answered, false) > 0; ++sweep) {
            QCOMPARE_LT(sweepOnce(), 10'000);
        }
        QCOMPARE(std::ranges::count(answered, false), 0);
    }

    void aStopEndsAMetadataCallThatGetsNoAnswer()
    {
        const MockCluster mock(1);
        const auto cluster = must(connectTo({"mock", mock.address()}, {})).cluster;
        rd_kafka_mock_broker_set_rtt(mock.get(), 1, 60'000);
        const std::stop_source stop;
        auto read =
            std::async(std::launch::async, [&] { return cluster->metadata(Cluster::Detail::None, stop.get_token()); });
        QCOMPARE(read.wait_for(200ms), std::future_status::timeout);
        stop.request_stop();
        // A call that went on to its own time limit would end as TimedOut.
        QCOMPARE(read.get().error().kind, ErrorKind::Cancelled);
    }

    void aStoppedReadOfCommitsIsNoTimeOut()
    {
        const MockCluster mock(1);
        const auto cluster = must(connectTo({"mock", mock.address()}, {})).cluster;
        const std::stop_source stop;
        stop.request_stop();
        QCOMPARE(cluster->groups()->commits({"group"}, stop.get_token()).front().error().kind, ErrorKind::Cancelled);
    }

    void onlyAnAnswerThatRulesOutTheWriteFailsAReset_data()
    {
        QTest::addColumn<int>("code");
        QTest::addColumn<ErrorKind>("kind");
        QTest::newRow("not replicated in time")
            << int{RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE} << ErrorKind::OutcomeUnknown;
        QTest::newRow("coordinator moved") << int{RD_KAFKA_RESP_ERR_NOT_COORDINATOR} << ErrorKind::OutcomeUnknown;
        QTest::newRow("internal error") << int{RD_KAFKA_RESP_ERR_UNKNOWN} << ErrorKind::OutcomeUnknown;
        QTest::newRow("refused") << int{RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED} << ErrorKind::NotAuthorized;
    }

    void onlyAnAnswerThatRulesOutTheWriteFailsAReset()
    {
        const QFETCH(int, code);
        const MockCluster mock(1);
        mock.createTopics(1, 1);
        constexpr int offsetCommitRequest = 8;
        const std::vector errors(500, static_cast<rd_kafka_resp_err_t>(code));
        rd_kafka_mock_push_request_errors_array(mock.get(), offsetCommitRequest, errors.size(), errors.data());
        const auto cluster = must(connectTo({"mock", mock.address()}, {})).cluster;
        const TopicPartition place{"topic-0", 0};
        const auto answers = cluster.gate().pass({"Reset"}, {}, [&](const Permit& permit) {
            return cluster->groups()->commit(permit, "group", {{place, 0}}, {});
        });
        const auto answer = answers.and_then([&](const Commits& commits) { return commits.at(place); });
        QVERIFY(!answer);
        QTEST(answer.error().kind, "kind");
    }

    void aResetWaitsForItsCoordinator()
    {
        const MockCluster mock(1);
        mock.createTopics(1, 1);
        constexpr int offsetCommitRequest = 8;
        constexpr int findCoordinatorRequest = 10;
        rd_kafka_mock_push_request_errors(mock.get(), findCoordinatorRequest, 1,
                                          RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE);
        rd_kafka_mock_push_request_errors(mock.get(), offsetCommitRequest, 3, RD_KAFKA_RESP_ERR_NOT_COORDINATOR,
                                          RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS, RD_KAFKA_RESP_ERR__TRANSPORT);
        const auto cluster = must(connectTo({"mock", mock.address()}, {})).cluster;
        const TopicPartition place{"topic-0", 0};
        const auto answers = cluster.gate().pass({"Reset"}, {}, [&](const Permit& permit) {
            return cluster->groups()->commit(permit, "group", {{place, 7}}, {});
        });
        QCOMPARE(must(must(answers).at(place)), 7);
    }

    void anOffsetWronglyCalledOutOfRangeNeverRewindsARead_data() { addClientRows(); }

    void anOffsetWronglyCalledOutOfRangeNeverRewindsARead()
    {
        const TenRecords records;
        const auto cluster = records.cluster();
        for (const bool follow : {false, true}) {
            rd_kafka_mock_push_request_errors(records.mock.get(), fetchRequest, 1,
                                              RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE);
            const Found found = scanAll(
                *cluster,
                {.topics = {"topic-0"}, .start = {ScanStart::Kind::Offset, 7}, .follow = follow, .maxMatches = 3});
            QCOMPARE(found.offsets(), (QList<qint64>{7, 8, 9}));
            QVERIFY(found.status.complete());
        }
    }

    void aTailGivesAFetchErrorAtOnce_data() { addClientRows(); }

    void aTailGivesAFetchErrorAtOnce()
    {
        const TenRecords records;
        const auto cluster = records.cluster();
        rd_kafka_mock_push_request_errors(records.mock.get(), fetchRequest, 1,
                                          RD_KAFKA_RESP_ERR_UNSUPPORTED_COMPRESSION_TYPE);
        const Found found = scanAll(*cluster, {.topics = {"topic-0"}, .follow = true, .maxMatches = 10});
        VERIFY_HAS(found.status.summary(), "Incomplete");
        VERIFY_HAS(found.status.details().join(' '), "compression type");
    }

    void aTailSaysWhileItWaitsForItsBroker()
    {
        const TenRecords records;
        const auto cluster = must(connectTo({"mock", records.mock.address()}, {})).cluster;
        const std::stop_source stop;
        QStringList summaries;
        const auto progress = [&](const ScanStatus& status) {
            if (status.scanned == 10 && !summaries.endsWith(status.summary())) {
                summaries.append(status.summary());
                (summaries.size() == 1 ? rd_kafka_mock_broker_set_down
                                       : rd_kafka_mock_broker_set_up)(records.mock.get(), 1);
            }
            if (summaries.size() == 3 || status.seconds > 30) {
                stop.request_stop();
            }
        };
        const auto ignore = [](const QString&, const RecordView&, const Codecs&) { return Result<>(); };
        must(scan(*cluster, {.topics = {"topic-0"}, .follow = true}, {ignore, progress}, stop.get_token()));
        const QString tailing = "Tailing: 10 records so far.";
        QCOMPARE(summaries, (QStringList{tailing, tailing + " Waiting for 1 partition.", tailing}));
    }

    void aSweepFollowsALeaderThatHasMoved()
    {
        const MockCluster mock(2);
        rd_kafka_mock_topic_create(mock.get(), "moved", 1, 2);
        rd_kafka_mock_partition_set_leader(mock.get(), "moved", 0, 1);
        const Connection connection = must(connectTo({"mock", mock.address()}, {}));
        rd_kafka_mock_partition_set_leader(mock.get(), "moved", 0, 2);
        QCOMPARE(readOffsets(*connection.cluster, connection.metadata.topics.at(0), LogEnd::End, {}),
                 std::vector<std::int64_t>{0});
    }

    void whereTheWireClientCannotBeUsedTheRestWorks()
    {
        const TenRecords records;
        constexpr int metadataRequest = 3;
        rd_kafka_mock_set_apiversion(records.mock.get(), metadataRequest, 0, 2);
        const QStringList at{"--bootstrap-server", records.mock.address()};
        const Outcome read = cli(QStringList{"consume", "--topic", "topic-0", "--exit-at-end"} + at);
        QCOMPARE(read.lines().size(), 10);
        QCOMPARE(read.exitCode, 0);
        const Outcome groups = cli(QStringList{"groups", "--list"} + at);
        QCOMPARE(groups.exitCode, 1);
        VERIFY_HAS(groups.err, "Error: Groups cannot be shown");
        VERIFY_HAS(groups.err, "supports versions 0 to 2 of the Metadata request");
    }

    void aRecordStoppedBetweenRetriesHasAnUnknownOutcome()
    {
        const MockCluster mock(1);
        mock.createTopics(1, 1);
        constexpr int produceRequest = 0;
        const std::vector errors(500, RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS_AFTER_APPEND);
        rd_kafka_mock_push_request_errors_array(mock.get(), produceRequest, errors.size(), errors.data());
        rd_kafka_mock_start_request_tracking(mock.get());
        const auto produceRequests = [&] {
            size_t count = 0;
            rd_kafka_mock_request_t** requests = rd_kafka_mock_get_requests(mock.get(), &count);
            const auto found =
                std::ranges::count(std::span(requests, count), produceRequest, rd_kafka_mock_request_api_key);
            rd_kafka_mock_request_destroy_array(requests, count);
            return found;
        };
        const auto cluster = must(connectTo({"mock", mock.address()}, {})).cluster;
        auto producer = must(openProducer(cluster, "topic-0", {}, {.records = 1}, {}));
        QVERIFY(producer->send({.value = "x"}, {}));
        AWAIT(produceRequests() >= 2);
        const std::stop_source stop;
        stop.request_stop();
        producer->finish(stop.get_token());
        producer.reset();
        QCOMPARE(*must(cluster.gate().log().newest()).front().counts, (ChangeCounts{.requested = 1, .unknown = 1}));
    }

    void aProviderWithoutIdempotenceIsSentToAllTheSame()
    {
        const MockCluster mock(1);
        mock.createTopics(1, 1);
        rd_kafka_mock_set_apiversion(mock.get(), kafka::wire::InitProducerIdRequest::api.key, -1, -1);
        const Outcome sent = cli({"produce", "--bootstrap-server", mock.address(), "--topic", "topic-0"}, "a\nb\n");
        QVERIFY2(sent.exitCode == 0, qPrintable(sent.err));
        VERIFY_HAS(sent.err, "without idempotence");
        QCOMPARE(mustRun("kcat", {"-b", mock.address(), "-C", "-e", "-q", "-t", "topic-0"}).out, "a\nb\n");
    }

    void librdkafkaAndTheRegistryFollowTheDialer()
    {
        const MockCluster mock(1);
        mock.createTopics(1, 1);
        const ClosedPort bootstrap;
        const ClosedPort advertised;
        const ClosedPort registry;
        rd_kafka_mock_broker_set_host_port(mock.get(), 1, "127.0.0.1", advertised.address().section(':', 1).toInt());
        QByteArray asked;
        const HttpStub<> stub([&](const QByteArray& request) {
            asked = request;
            return std::pair(200, QByteArray("[]"));
        });
        const auto dialer =
            std::make_shared<MappingDialer>(QMap<QString, QString>{{bootstrap.address(), mock.address()},
                                                                   {advertised.address(), mock.address()},
                                                                   {registry.address(), stub.address()}});
        auto connecting = std::async(std::launch::async, [&] {
            return connectTo({"routed", bootstrap.address(), "http://" + registry.address()}, {}, {dialer});
        });
        AWAIT_EQUAL_WITHIN(30s, connecting.wait_for(0s), std::future_status::ready);
        const Connection connection = must(connecting.get());
        QVERIFY(connection.warnings.empty());
        VERIFY_HAS(asked, "Host: " + registry.address());
        QCOMPARE(connection.metadata.brokers[0].address(), advertised.address());

        put(connection.cluster, "topic-0", {{.value = "routed"}});
        QCOMPARE(scanAll(*connection.cluster, {.topics = {"topic-0"}}).values(), QStringList("routed"));
        VERIFY_HAS(
            connectTo({"direct", mock.address()}, {}, {std::make_shared<MappingDialer>(QMap<QString, QString>())})
                .error()
                .summary,
            "no route");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(60s)); }
};

QTEST_GUILESS_MAIN(MockFaultsTest)
#include "mock_faults_test.moc"
