#include "models/cluster/logged_producer.h"
#include "models/diagnosis/sampler.h"
#include "models/groups/offset_reset.h"
#include "tests/support/closed_port.h"
#include "tests/support/http_stub.h"
#include "tests/support/mapping_dialer.h"
#include "tests/support/mock_cluster.h"
#include "tests/support/records.h"

#include <future>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

class MockFaultsTest : public QObject {
    Q_OBJECT

private slots:
    void aRefusedOffsetLookupNamesItsCause_data()
    {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("consume") << QStringList{"consume", "--from-time", "1780000000000", "--exit-at-end"};
        QTest::newRow("diagnose") << QStringList{"diagnose"};
        QTest::newRow("rates") << QStringList{"rates", "--samples", "1", "--interval-ms", "300"};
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
        QTRY_VERIFY_WITH_TIMEOUT(produceRequests() >= 2, 10'000);
        const std::stop_source stop;
        stop.request_stop();
        producer->finish(stop.get_token());
        producer.reset();
        QCOMPARE(*must(cluster.gate().log().newest()).front().counts, (ChangeCounts{.requested = 1, .unknown = 1}));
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
            return connectTo({"routed", bootstrap.address(), "http://" + registry.address()}, {}, dialer);
        });
        QTRY_COMPARE_WITH_TIMEOUT(connecting.wait_for(0s), std::future_status::ready, 30'000);
        const Connection connection = must(connecting.get());
        QVERIFY(connection.warnings.empty());
        VERIFY_HAS(asked, "Host: " + registry.address());
        QCOMPARE(connection.metadata.brokers[0].address(), advertised.address());

        put(connection.cluster, "topic-0", {{.value = "routed"}});
        QCOMPARE(scanAll(*connection.cluster, {.topics = {"topic-0"}}).values(), QStringList("routed"));
        VERIFY_HAS(connectTo({"direct", mock.address()}, {}, std::make_shared<MappingDialer>(QMap<QString, QString>()))
                       .error()
                       .summary,
                   "no route");
    }

    void cleanupTestCase() { QVERIFY(awaitBackground(60s)); }
};

QTEST_GUILESS_MAIN(MockFaultsTest)
#include "mock_faults_test.moc"
