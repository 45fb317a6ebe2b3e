#include "models/profiles/client_config.h"
#include "models/profiles/profile_store.h"
#include "tests/support/programs.h"

#include <QStringEncoder>

using namespace topicscope;
using namespace topicscope::test;

namespace {

const QString sampleFolder = SOURCE_DIR "/tests/samples/";

Result<ClientConfig> read(const QByteArray& content)
{
    return readClientConfig(scratchFile("client.properties", content));
}

} // namespace

class ClientConfigTest : public QObject {
    Q_OBJECT

private slots:
    void aJavaFileReadsAlikeHoweverItWasSaved()
    {
        const QByteArray clean = contentOf(sampleFolder + "client.properties");
        const Settings expected{{"security.protocol", "SASL_SSL"},
                                {"sasl.mechanism", "SCRAM-SHA-512"},
                                {"sasl.username", "zürich"},
                                {"sasl.password", "a\"b\\c =;#"},
                                {"ssl.ca.location", "/etc/kafka/trust store.jks"},
                                {"ssl.truststore.password", "example"},
                                {"ssl.endpoint.identification.algorithm", "none"}};
        const QByteArray wide =
            QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom)(QString(clean));
        for (const QByteArray& saved :
             {clean, "\xef\xbb\xbf" + clean, QByteArray(clean).replace("\n", "\r\n"), wide, clean.trimmed(),
              QByteArray(clean).replace("\n", "  \n"), QByteArray(clean).replace("SASL_SSL", "'sasl_ssl'"),
              QByteArray(clean).replace("security.protocol=", "Security.Protocol : ")}) {
            const ClientConfig config = must(read(saved));
            QCOMPARE(config.settings, expected);
            QCOMPARE(config.bootstrapServers, "broker-1.example:9093");
            QCOMPARE(config.ignored, (QStringList{"max.poll.records", "key.serializer"}));
        }
    }

    void aKcatFileKeepsItsBackslashes()
    {
        const ClientConfig config =
            must(read("metadata.broker.list=b:1\nsecurity.protocol=sasl_plaintext\n"
                      "sasl.mechanisms=plain\nsasl.username=u\nsasl.password=a\\user=\\\nacks=1"));
        QCOMPARE(config.settings["sasl.password"], "a\\user=\\");
        QCOMPARE(config.settings["sasl.mechanism"], "PLAIN");
        QCOMPARE(config.bootstrapServers, "b:1");
        QCOMPARE(config.ignored, QStringList("acks"));
    }

    void nothingThatLoadsOrRunsIsTaken()
    {
        const QStringList keys{"plugin.library.paths",
                               "ssl.engine.location",
                               "ssl.providers",
                               "sasl.kerberos.kinit.cmd",
                               "sasl.oauthbearer.assertion.file",
                               "sasl.oauthbearer.metadata.authentication.type",
                               "enable.ssl.certificate.verification"};
        const ClientConfig config = must(read(("security.protocol=SASL_SSL\n" + keys.join("=x\n") + "=x").toUtf8()));
        QCOMPARE(config.ignored, keys);
        QCOMPARE(config.settings.keys(), QStringList("security.protocol"));
        for (const QString& key : keys) {
            const ProfileStore store(scratchFile(
                "profiles.json", contentOf(sampleFolder + "profiles-v2.json").replace("sasl.username", key.toUtf8())));
            VERIFY_HAS(store.load().error().text(), key + "' is not allowed");
        }
    }

    void aMistakeIsNamedAndNoSecretRepeated_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("message");
        QTest::newRow("open quote") << QByteArray("sasl.jaas.config=M required password='hunter2;") << "never closed";
        QTest::newRow("no value") << QByteArray("sasl.jaas.config=M required hunter2;") << "not of the form";
        QTest::newRow("escape") << QByteArray("\nssl.keystore.password=\\uhunter2") << "Line 2";
        QTest::newRow("mechanism") << QByteArray("sasl.mechanism=DIGEST-MD5") << "Supported: GSSAPI";
        QTest::newRow("other scheme") << QByteArray("sasl.oauthbearer.token.endpoint.url=ftp://host/hunter2") << "http";
        QTest::newRow("command") << QByteArray("sasl.kerberos.service.name=$(hunter2)") << "only letters";
        QTest::newRow("provider") << QByteArray("sasl.password=${env:hunter2}") << "placeholder";
        QTest::newRow("no backslash") << QByteArray("sasl.jaas.config=M required\n password='hunter2';") << "backslash";
        QTest::newRow("joined lines") << QByteArray("security.protocol=SSL sasl.password=hunter2") << "Supported";
        QTest::newRow("large") << QByteArray(2 << 20, 'x') << "limit";
    }

    void aMistakeIsNamedAndNoSecretRepeated()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, message);
        const auto config = read(content);
        QVERIFY(!config);
        VERIFY_HAS(config.error().text(), message);
        QVERIFY(!config.error().text().contains("hunter2"));
    }

    void aStrayLineIsListedByItsNumber()
    {
        QCOMPARE(must(read("acks=1\nhunter2\nhunter.two\n")).ignored, (QStringList{"acks", "line 2", "line 3"}));
    }

    void secretsReachNeitherTheStoreNorAnExport()
    {
        Profile profile{.name = "live", .colour = "red", .readOnly = true};
        must(readClientConfig(sampleFolder + "client.properties")).applyTo(profile);
        profile.settings["sasl.password"] = profile.settings["ssl.truststore.password"] = "hunter2";
        const QString path = scratchPath("profiles.json");
        must(ProfileStore(path).save(profile));
        const QByteArray exported = exportClientConfig(profile);
        QVERIFY(!contentOf(path).contains("hunter2") && !exported.contains("hunter2"));

        profile.settings = withoutSecrets(profile.settings);
        QCOMPARE(missingSecrets(profile.kind, profile.settings).size(), 2U);
        QVERIFY(must(ProfileStore(path).find("live")) == profile);
        Profile imported{.name = "live"};
        must(read(exported)).applyTo(imported);
        QVERIFY(imported == profile);
    }

    void releasedSamplesOpenWhole()
    {
        const Profile saved = must(ProfileStore(sampleFolder + "profiles-v2.json").find("production"));
        QVERIFY(saved.readOnly && saved.colour == "red" && saved.schemaRegistry == "https://registry.example");
        QCOMPARE(saved.securityText(), "TLS, SCRAM-SHA-512 as billing");
        QCOMPARE(must(readClientConfig(sampleFolder + "connection-v1.properties")).settings, saved.settings);
        QCOMPARE(exportClientConfig(saved), contentOf(sampleFolder + "connection-v1.properties"));

        const ProfileStore old(scratchFile("profiles.json", contentOf(sampleFolder + "profiles-v1.json")));
        const Profile first = must(old.load()).front();
        must(old.save(saved));
        QVERIFY(must(old.load()) == (std::vector{saved, first}));
    }

    void aPulsarProfileOpensWholeAndSurvivesAnExport()
    {
        const Profile saved = must(ProfileStore(sampleFolder + "profiles-v3.json").find("events"));
        QCOMPARE(saved.securityText(), "TLS, token");
        QCOMPARE(saved.settings["pulsar.namespaces"], "shop/eu, billing");
        const auto again = must(read(exportClientConfig(saved)));
        QCOMPARE(again.settings, saved.settings);
        QCOMPARE(again.bootstrapServers, saved.bootstrapServers);
    }

    void pulsarsClientConfIsRead()
    {
        const QByteArray head =
            "webServiceUrl=https://pulsar.example:8443/\nbrokerServiceUrl=pulsar+ssl://pulsar.example:6651/\n"
            "authPlugin=org.apache.pulsar.client.impl.auth.Authentication";
        const auto token = must(read(head + "Token\nauthParams=token:a.b.c\ntlsTrustCertsFilePath=/etc/ca.pem"));
        QCOMPARE(token.settings, (Settings{{"pulsar.authentication", "token"},
                                           {"pulsar.token", "a.b.c"},
                                           {"ssl.ca.location", "/etc/ca.pem"}}));
        QCOMPARE(must(read(head + "Token\nauthParams=file:///etc/token")).settings["pulsar.token.location"],
                 "/etc/token");
        VERIFY_HAS(read(head + "Athenz").error().text(), "authPlugin is not supported");
    }

    void aReadOnlySwitchThatCannotBeReadIsNotOff()
    {
        const QByteArray content = contentOf(sampleFolder + "profiles-v2.json").replace("true", "\"yes\"");
        VERIFY_HAS(ProfileStore(scratchFile("profiles.json", content)).load().error().text(), "read_only");
    }
};

QTEST_GUILESS_MAIN(ClientConfigTest)
#include "client_config_test.moc"
