#include "models/net/endpoint.h"
#include "models/profiles/client_config.h"
#include "models/profiles/profile_store.h"
#include "tests/support/programs.h"

#include <QDir>

using namespace topicscope;
using namespace topicscope::test;

class ProfilesTest : public QObject {
    Q_OBJECT

private slots:
    void versionOneOpensHoweverItWasSaved()
    {
        const QByteArray sample = contentOf(SOURCE_DIR "/tests/samples/profiles-v1.json");
        const std::vector<Profile> expected{{"Zürich", "broker-1.example:9092,broker-2.example:9092"}};
        for (const QByteArray& content : {sample, "\xEF\xBB\xBF" + QByteArray(sample).replace("\n", "\r\n")}) {
            QVERIFY(must(ProfileStore(scratchFile("profiles.json", content)).load()) == expected);
        }
    }

    void theKindIsStoredOrElseImplied()
    {
        const auto kinds = [](const QString& path) {
            QList<ClusterKind> found;
            std::ranges::transform(must(ProfileStore(path).load()), std::back_inserter(found), &Profile::kind);
            return found;
        };
        QCOMPARE(kinds(SOURCE_DIR "/tests/samples/profiles-v2.json"), QList{ClusterKind::Kafka});
        QCOMPARE(kinds(SOURCE_DIR "/tests/samples/profiles-v3.json"), QList{ClusterKind::Pulsar});
        const QString sample = SOURCE_DIR "/tests/samples/profiles-v4.json";
        QCOMPARE(kinds(sample), (QList{ClusterKind::Pulsar, ClusterKind::Kafka}));

        const ProfileStore copy(scratchPath("profiles.json"));
        VERIFY_OK(copy.replaceAll(must(ProfileStore(sample).load())));
        QVERIFY(must(copy.load()) == must(ProfileStore(sample).load()));
        const QString unknown = scratchFile("profiles.json", contentOf(sample).replace("\"pulsar\"", "\"nats\""));
        VERIFY_HAS(ProfileStore(unknown).load().error().text(), "not one of kafka, pulsar");
    }

    void kafkaConnectIsStoredAndExportedWithoutItsSecret()
    {
        const QString sample = SOURCE_DIR "/tests/samples/profiles-v6.json";
        Profile profile = must(ProfileStore(sample).load()).at(0);
        QCOMPARE(profile.secretsToAskFor().at(0)->key, "connect.password");
        const Settings saved = profile.settings;
        profile.settings["connect.password"] = "hunter2";
        const QString copy = scratchPath("profiles.json");
        VERIFY_OK(ProfileStore(copy).replaceAll({profile}));
        QCOMPARE(contentOf(copy), contentOf(sample));
        QCOMPARE(must(parseClientConfig(exportClientConfig(profile), QDir())).settings, saved);
    }

    void aRouteIsStoredAndExported()
    {
        const QString sample = SOURCE_DIR "/tests/samples/profiles-v5.json";
        const Profile profile = must(ProfileStore(sample).load()).at(0);
        QCOMPARE(profile.route.text(), "SSH to ops@bastion.example, 1 mapped address");
        const QString copy = scratchPath("profiles.json");
        VERIFY_OK(ProfileStore(copy).replaceAll({profile}));
        QCOMPARE(contentOf(copy), contentOf(sample).replace("\"version\": 5", "\"version\": 6"));

        const QString exported = SOURCE_DIR "/tests/samples/connection-v2.properties";
        QCOMPARE(exportClientConfig(profile), contentOf(exported));
        QVERIFY(must(readClientConfig(exported)).route == profile.route);

        for (const char* damage : {"7", "\"-oProxyCommand=x\""}) {
            const QString path =
                scratchFile("profiles.json", contentOf(sample).replace("\"ops@bastion.example\"", damage));
            VERIFY_HAS(ProfileStore(path).load().error().text(), "has a bad route");
        }
    }

    void anExportKeepsTheKind()
    {
        const Profile pulsar{
            .name = "p", .bootstrapServers = "http://pulsar.example:8080", .kind = ClusterKind::Pulsar};
        QCOMPARE(must(parseClientConfig(exportClientConfig(pulsar), QDir::root())).kind, ClusterKind::Pulsar);
    }

    void twoCopiesKeepEachOthersEntries()
    {
        const QString path = scratchPath("folder") + "/profiles.json";
        const ProfileStore first(path);
        const ProfileStore second(path);
        VERIFY_OK(first.save({"a", "a.example:1"}));
        VERIFY_OK(second.save({"b", "b.example:1"}));
        VERIFY_OK(first.save({"renamed", "a.example:2"}, "a"));
        QCOMPARE(first.save({"b", "other.example:1"}).error().kind, ErrorKind::AlreadyExists);
        QVERIFY(must(second.load()) == (std::vector<Profile>{{"b", "b.example:1"}, {"renamed", "a.example:2"}}));
        VERIFY_OK(second.remove("b"));
        QCOMPARE(first.find("b").error().kind, ErrorKind::NotFound);
    }

    void unreadableFileIsReportedAndLeftAlone_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        QTest::newRow("cut off") << QByteArray("{\n\"format\": ") << "Line 2";
        QTest::newRow("newer") << QByteArray(R"({"format":"topicscope-profiles","version":7})") << "newer";
        QTest::newRow("other") << QByteArray("[1]") << "not a topicscope-profiles file";
        QTest::newRow("entry") << QByteArray(R"({"format":"topicscope-profiles","version":1,"profiles":[{}]})")
                               << "Profile 1";
        QTest::newRow("huge") << QByteArray(5 << 20, ' ') << "limit";
    }

    void unreadableFileIsReportedAndLeftAlone()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        const QString path = scratchFile("profiles.json", content);
        const auto saved = ProfileStore(path).save({"a", "a.example:1"});
        QVERIFY(!saved);
        VERIFY_HAS(saved.error().text(), cause);
        QCOMPARE(contentOf(path), content);
    }

    void serversAreReadAsPeopleWriteThem()
    {
        QVERIFY(must(parseEndpoints(" PLAINTEXT://kafka_1:9092, [::1]:9093,")) ==
                (std::vector<Endpoint>{{"kafka_1", 9092}, {"::1", 9093}}));
        for (const char* bad : {"", "host", ":9092", "host:0", "host:70000", "host:x", "a@b:1", "http://b:1"}) {
            QVERIFY2(!parseEndpoints(bad), bad);
        }
    }
};

QTEST_GUILESS_MAIN(ProfilesTest)
#include "profiles_test.moc"
