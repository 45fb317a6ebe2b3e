#include "models/kafka/metadata_layout.h"
#include "models/net/dialer.h"
#include "models/net/route.h"
#include "models/rates/cluster_summary.h"
#include "models/tables/activity_tables.h"
#include "tests/support/programs.h"

using namespace topicscope;
using namespace topicscope::test;

/// What a route or a provider means, without a connection.
class ReachTest : public QObject {
    Q_OBJECT

private slots:
    void aMapIsReadAsPeopleWriteIt()
    {
        const NetworkRoute route = must(NetworkRoute::parse(
            "Kafka-0.Kafka:9092 = localhost:1\r\n\r\n[fd00::1]:9092=[::1]:2,", " socks5h://proxy:1080 ", ""));
        QCOMPARE(route.mapped({"KAFKA-0.kafka", 9092}).text(), "localhost:1");
        QCOMPARE(route.mapped({"fd00::1", 9092}).text(), "[::1]:2");
        QCOMPARE(route.mapped({"kafka-0.kafka", 9093}).text(), "kafka-0.kafka:9093");
        QCOMPARE(route.text(), "SOCKS5 proxy proxy:1080, 2 mapped addresses");
        for (const char* bad : {"a:1", "a=b:1", "a:1=b", "a:1=b:2=c:3", "a:1=b:2,a:1=b:3"}) {
            QVERIFY2(!NetworkRoute::parse(bad, {}, {}), bad);
        }
        VERIFY_HAS(NetworkRoute::parse(QString("a:1=b:2,").repeated(1001), {}, {}).error().summary, "more than 1000");
        QVERIFY(!NetworkRoute::parse({}, "user:hunter2@proxy:1080", {}).error().text().contains("hunter2"));
    }

    void aDestinationIsNeverAnOptionOrShellSyntax()
    {
        for (const char* good :
             {"bastion", "ops@10.0.0.1", "first.last@corp@host", "ssh://ops@host:2222", "ssh://[::1]:22"}) {
            QVERIFY2(NetworkRoute::parse({}, {}, good), good);
        }
        for (const char* bad : {"-oProxyCommand=x", "ops@-host", "ssh://-x", "host -v", "host:22", "a;b", "$(x)@host",
                                "`x`", "a\nb", "%h"}) {
            QVERIFY2(!NetworkRoute::parse({}, {}, bad), bad);
        }
    }

    void instanceMetadataIsRecognised()
    {
        for (const char* host :
             {"169.254.169.254", "::ffff:169.254.169.254", "fd00:ec2::254", "Metadata.Google.Internal."}) {
            QVERIFY2(isInstanceMetadata(host), host);
        }
        QVERIFY(!isInstanceMetadata("169.254.1.1") && !isInstanceMetadata("metadata.example"));
    }

    void oneAddressBehindTwoTunnelsIsTwoClusters()
    {
        const auto matches =
            clusterFilter({.name = "live", .bootstrapServers = "localhost:9092", .route = {.ssh = "live"}}, {});
        QVERIFY(matches({.connection = "other", .servers = "localhost:9092,b:1 via live"}));
        QVERIFY(!matches({.connection = "other", .servers = "localhost:9092 via staging"}));
        QVERIFY(!matches({.connection = "other", .servers = "localhost:9092"}));
    }

    void aHiddenBrokerIsNotDown()
    {
        // Broker 7 is in sync but unlisted, broker 8 has stopped, and the last partition tells no ISR.
        kafka::wire::MetadataResponse reply{.brokers = {{1, "gateway", 9092}}};
        reply.topics.push_back(
            {.name = "t",
             .partitions = {{0, 0, 1, 0, {1, 7}, {1, 7}}, {0, 1, -1, 0, {8}, {8}}, {0, 2, 1, 0, {1}, {}}}});
        Metadata metadata = kafka::layoutOf(reply);
        QMap<int, bool> live;
        for (const BrokerLoad& each : summarise(metadata, {}, 1).brokers) {
            live[each.broker.id] = each.live;
        }
        QCOMPARE(live, (QMap<int, bool>{{1, true}, {7, true}, {8, false}}));
        Topic& topic = metadata.topics[0];
        topic.minIsr = 1;
        QCOMPARE(topic.health(topic.partitions[2]), Health::Healthy);
    }
};

QTEST_GUILESS_MAIN(ReachTest)
#include "reach_test.moc"
