#include "models/net/logins/issued_tokens.h"
#include "models/net/logins/msk_token.h"
#include "models/profiles/client_config.h"
#include "models/profiles/credential_source.h"
#include "tests/support/driven_clock.h"
#include "tests/support/stand_ins.h"

#include <QJsonDocument>

using namespace topicscope;
using namespace topicscope::test;

namespace {

QString decoded(const QByteArray& base64)
{
    return QByteArray::fromBase64(base64, QByteArray::Base64UrlEncoding);
}

Result<ClientConfig> imported(const QStringList& lines)
{
    return parseClientConfig("security.protocol=SASL_SSL\n" + lines.join('\n'), QDir::root());
}

const QByteArray exportedKeys =
    "echo '{\"Version\": 1, \"AccessKeyId\": \"FROMPROGRAM\", \"SecretAccessKey\": \"hunter2\", "
    "\"SessionToken\": \"t\", \"Expiration\": \"2999-01-01T00:00:00+00:00\"}'";

} // namespace

class TokensTest : public QObject {
    Q_OBJECT

private slots:
    void theMskTokenIsThatOfAwsOwnSigner()
    {
        QByteArrayList lines = contentOf(SOURCE_DIR "/tests/oracles/vectors/msk.tsv").trimmed().split('\n');
        lines.removeIf([](const QByteArray& line) { return line.startsWith('#'); });
        QCOMPARE(lines.size(), 3);
        for (const QByteArray& line : lines) {
            const QByteArrayList field = line.split('\t');
            const qint64 nowMs = QDateTime::fromString(field[1], Qt::ISODate).toMSecsSinceEpoch();
            const Token token = signMskToken({field[2], field[3], field[4]}, field[0], nowMs);
            // Each client appends its own name, which is not signed.
            QCOMPARE(decoded(token.value).section("&User-Agent=", 0, 0),
                     decoded(field[6]).section("&User-Agent=", 0, 0));
            QCOMPARE(token.expiresAtMs, field[5].toLongLong());
            QVERIFY(!token.value.contains('='));
            QCOMPARE(signMskToken({field[2], field[3], field[4], nowMs + 5}, field[0], nowMs).expiresAtMs, nowMs + 5);
        }
        QCOMPARE(regionOfMskHost("b-1.shop.ab12cd.c2.kafka.eu-west-1.amazonaws.com"), "eu-west-1");
        QCOMPARE(regionOfMskHost("boot-x.c1.kafka-serverless.us-east-2.amazonaws.com"), "us-east-2");
        QCOMPARE(regionOfMskHost("kafka.example"), "");
    }

    void awsKeysComeFromTheEnvironmentAProfileOrTheProgram()
    {
        const StandIns programs;
        programs.put("aws", exportedKeys);
        QCOMPARE(must(findAwsKeys({}, {})).id, "FROMPROGRAM");
        programs.write("credentials",
                       "\xEF\xBB\xBF[default]\r\naws_access_key_id = FROMFILE\r\nAWS_SECRET_ACCESS_KEY=a/b+c=\r\n\r\n"
                       "[team]\naws_access_key_id=SOURCE\naws_secret_access_key=s\n");
        programs.write("config", "[default]\nregion = eu-north-1\n[profile  team]\nrole_arn = arn:aws:iam::1:role/r\n");
        QCOMPARE(must(findAwsKeys({}, {})).secret, "a/b+c=");
        QCOMPARE(configuredAwsRegion({}), "eu-north-1");
        qputenv("AWS_ACCESS_KEY_ID", "FROMENVIRONMENT");
        qputenv("AWS_SECRET_ACCESS_KEY", "s");
        QCOMPARE(must(findAwsKeys({}, {})).id, "FROMENVIRONMENT");
        QCOMPARE(must(findAwsKeys("team", {})).id, "FROMPROGRAM");
        QCOMPARE(programs.calls("aws"),
                 (QStringList{"configure export-credentials", "configure export-credentials --profile team"}));
    }

    void aMissingProgramOrAnExpiredSignOnSaysWhatToRun_data()
    {
        QTest::addColumn<QString>("program");
        QTest::addColumn<QString>("command");
        QTest::newRow("aws") << "aws" << "aws sso login --profile team";
        QTest::newRow("gcloud") << "gcloud" << "gcloud auth login";
        QTest::newRow("az") << "az" << "az login";
    }

    void aMissingProgramOrAnExpiredSignOnSaysWhatToRun()
    {
        const QFETCH(QString, program);
        const QFETCH(QString, command);
        const StandIns programs;
        const auto failure = [&] {
            const Profile profile{"p",
                                  "broker.example:9098",
                                  {},
                                  {{"security.protocol", "SASL_SSL"},
                                   {"sasl.mechanism", "OAUTHBEARER"},
                                   {tokenSourceKey, program},
                                   {"aws.region", "r"},
                                   {"aws.profile", "team"}}};
            const auto token = must(loadCredentials(profile, LoginFor::Brokers, directDialer(), {})).tokens->token({});
            return token ? QString() : token.error().text();
        };
        programs.put(program, "echo 'The session has expired.' >&2; exit 255");
        VERIFY_HAS(failure(), "The session has expired.");
        VERIFY_HAS(failure(), "run: " + command);
        programs.put(program, "echo 'hunter2, but no JSON'");
        VERIFY_HAS(failure(), "gave no credentials");
        QVERIFY(!failure().contains("hunter2"));
        qputenv("PATH", scratchPath("no-programs").toUtf8());
        VERIFY_HAS(failure(), program + ", which was not found");
        VERIFY_HAS(failure(), "run: " + command);
    }

    void googlesTokenWrapsTheAccessToken()
    {
        const StandIns programs;
        programs.put("gcloud",
                     "echo '{\"configuration\": {\"properties\": {\"core\": {\"account\": \"ops@example.com\"}}}, "
                     "\"credential\": {\"access_token\": \"ya29.x\", \"token_expiry\": \"2100-01-01T00:00:00Z\"}}'");
        const QByteArrayList parts = must(googleTokens()->token({})).value.split('.');
        QCOMPARE(decoded(parts.at(0)), "{\"typ\":\"JWT\",\"alg\":\"GOOG_OAUTH2_TOKEN\"}");
        const QJsonObject claims = QJsonDocument::fromJson(decoded(parts.at(1)).toUtf8()).object();
        QCOMPARE(claims.keys(), (QStringList{"exp", "iat", "iss", "sub"}));
        QCOMPARE(claims["sub"], "ops@example.com");
        QCOMPARE(claims["exp"].toInteger(), 4'102'444'800);
        QCOMPARE(decoded(parts.at(2)), "ya29.x");
    }

    void aTokenIsRenewedEarlyAndOutlastsAFailedRenewal()
    {
        DrivenClock clock;
        int fetches = 0;
        bool issuerWorks = true;
        TokenSource tokens("a test", [&](const std::stop_token&) -> Result<Token> {
            ++fetches;
            return issuerWorks ? Result<Token>(Token{QByteArray::number(fetches), Clock::epochMs() + 100'000})
                               : invalid("Down.");
        });
        const auto after = [&](std::chrono::seconds time) {
            clock.advance(time);
            return tokens.token({}).value_or(Token{"none"}).value;
        };
        QCOMPARE(after(0s), "1");
        QCOMPARE(after(79s), "1");
        QCOMPARE(after(2s), "2");
        issuerWorks = false;
        QCOMPARE(after(90s), "2");
        QCOMPARE(after(11s), "none");
        QCOMPARE(after(1s), "none");
        QCOMPARE(fetches, 4);
        issuerWorks = true;
        QCOMPARE(after(5s), "5");
        tokens.noteRefusal();
        QCOMPARE(after(5s), "6");
    }

    void aTokenFileIsReadHoweverItWasSaved()
    {
        for (const QByteArray content : {"a.b.c",
                                         "\xEF\xBB\xBF"
                                         "a.b.c\r\n",
                                         "\nBearer a.b.c\n\n"}) {
            QCOMPARE(must(fileTokens(scratchFile("token", content))->token({})).value, "a.b.c");
        }
        const QString old = scratchFile("token", "e30." + base64Url("{\"exp\": 86400}") + '.');
        VERIFY_HAS(fileTokens(old)->token({}).error().summary, old + " expired at 1970-01-02");
        VERIFY_HAS(fileTokens(scratchFile("token"))->token({}).error().summary, "empty");
    }

    void theCloudsOwnFilesImport_data()
    {
        QTest::addColumn<QStringList>("lines");
        QTest::addColumn<Settings>("expected");
        const QString aws = "software.amazon.msk.auth.iam.";
        const QString bearer = "sasl.mechanism=OAUTHBEARER";
        const QString module =
            "sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required";
        const QString handler = "sasl.login.callback.handler.class=";
        QTest::newRow("MSK") << QStringList{"sasl.mechanism=AWS_MSK_IAM",
                                            "sasl.jaas.config=" + aws +
                                                "IAMLoginModule required awsProfileName=\"team\";",
                                            "sasl.client.callback.handler.class=" + aws + "IAMClientCallbackHandler"}
                             << Settings{{tokenSourceKey, "aws"}, {"aws.profile", "team"}};
        QTest::newRow("MSK as a bearer") << QStringList{bearer, module + ';',
                                                        handler + aws + "IAMOAuthBearerLoginCallbackHandler"}
                                         << Settings{{tokenSourceKey, "aws"}};
        QTest::newRow("Google") << QStringList{bearer, module + ';',
                                               handler + "com.google.cloud.hosted.kafka.auth.GcpLoginCallbackHandler"}
                                << Settings{{tokenSourceKey, "gcloud"}};
        QTest::newRow("Azure") << QStringList{bearer, module + ';',
                                              handler + "com.azure.spring.cloud.service.implementation.kafka."
                                                        "KafkaOAuth2AuthenticateCallbackHandler"}
                               << Settings{{tokenSourceKey, "az"}};
        QTest::newRow("Azure with a scope")
            << QStringList{bearer, module + " scope=\"https://shop.example/.default\";",
                           handler + "AzureManagedIdentityCallbackHandler"}
            << Settings{{tokenSourceKey, "az"}, {"azure.resource", "https://shop.example"}};
        const Settings fromFile{{tokenSourceKey, "file"}, {"sasl.oauthbearer.token.location", "/run/token"}};
        QTest::newRow("a file") << QStringList{bearer, module + ';',
                                               "sasl.oauthbearer.token.endpoint.url=file:///run/token"}
                                << fromFile;
        QTest::newRow("Strimzi's file") << QStringList{bearer, module + " oauth.access.token.location=\"/run/token\";"}
                                        << fromFile;
    }

    void theCloudsOwnFilesImport()
    {
        const QFETCH(QStringList, lines);
        QFETCH(Settings, expected);
        expected.insert({{"security.protocol", "SASL_SSL"}, {"sasl.mechanism", "OAUTHBEARER"}});
        const ClientConfig config = must(imported(lines));
        QCOMPARE(config.settings, expected);
        QCOMPARE(config.ignored, QStringList());
        QVERIFY(missingSecrets(config.kind, config.settings).empty());
    }

    void anUnknownHandlerLeadsToTheChoiceOfSources()
    {
        Profile profile{"p", "broker.example:9093"};
        must(imported({"sasl.mechanism=OAUTHBEARER", "sasl.login.callback.handler.class=OurOwn"})).applyTo(profile);
        QVERIFY(profile.secretsToAskFor().empty());
        VERIFY_HAS(loadCredentials(profile, LoginFor::Brokers, directDialer(), {}).error().advice, tokenSourceKey);
    }

    void aRoleIsNotSilentlyDropped()
    {
        const auto config =
            imported({"sasl.mechanism=AWS_MSK_IAM", "sasl.jaas.config=M required awsRoleArn=\"arn:r\";"});
        VERIFY_HAS(config.error().advice, "awsProfileName");
    }
};

QTEST_GUILESS_MAIN(TokensTest)
#include "tokens_test.moc"
