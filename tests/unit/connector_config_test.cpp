#include "models/connect/config_text.h"
#include "models/connect/connect_client.h"
#include "tests/support/programs.h"
#include "tests/support/registry.h"

#include <future>

using namespace topicscope;
using namespace topicscope::test;

class ConnectorConfigTest : public QObject {
    Q_OBJECT

private slots:
    void everyUsualFormGivesTheSameConfig()
    {
        const ConnectorConfig wanted{{"name", "n"}, {"tasks.max", "2"}, {"errors.log.enable", "true"}};
        for (const QByteArray& text :
             {quoted("{'name':'n','tasks.max':'2','errors.log.enable':'true'}"),
              quoted("\r\n{'name':'n',\r\n'config':{'tasks.max':2,'errors.log.enable':true},'tasks':[]}"),
              QByteArray("# A comment\r\nname = n\r\n\r\ntasks.max:2\r\nerrors.log.enable=true \r\n"),
              connectorConfigText(wanted).toUtf8()}) {
            QCOMPARE(must(parseConnectorConfig(text)), wanted);
        }
        VERIFY_HAS(parseConnectorConfig(quoted("{\n'a':1\n'b':2}")).error().summary, "line 3");
        VERIFY_HAS(parseConnectorConfig(quoted("{'topics':['a']}")).error().summary, "topics");
        VERIFY_HAS(parseConnectorConfig(quoted("// saved\n{'name':'a'}")).error().summary, "before the JSON");
    }

    void secretsAreHiddenWhereverTheyStand_data()
    {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QString>("value");
        QTest::newRow("by name") << "database.password" << "hunter2";
        QTest::newRow("by a short name") << "db.pass" << "hunter2";
        QTest::newRow("registry login") << "value.converter.basic.auth.user.info" << "hunter2";
        QTest::newRow("in a URL") << "connection.uri" << "mongodb://app:hunter2@db.example/shop";
        QTest::newRow("in a query") << "connection.url"
                                    << "jdbc:postgresql://db.example/shop?user=app&password=hunter2&ssl=true";
        QTest::newRow("Oracle") << "connection.url" << "jdbc:oracle:thin:app/hunter2@db.example:1521/shop";
        QTest::newRow("in JAAS") << "consumer.override.sasl.jaas.config" << "Module required password=\"hunter2\";";
        QTest::newRow("in a header") << "headers" << "Accept:*/*|Authorization:Bearer hunter2hunter2";
    }

    void secretsAreHiddenWhereverTheyStand()
    {
        QFETCH(QString, key);
        QFETCH(QString, value);
        const ConnectorConfig plain{{"key.converter", "StringConverter"},
                                    {"other.password", "${file:/run/db:password}"}};
        ConnectorConfig config = plain;
        config[key] = value;
        const ConnectorSecrets secrets(config, {});
        ConnectorConfig shown = secrets.hiddenIn(config);
        QCOMPARE(shown.take(key), "(hidden)");
        QCOMPARE(shown, plain);
        QCOMPARE(secrets.hiddenIn(QString("Cannot log in with hunter2hunter2")).count("hunter2"), 0);
    }

    void aKeyThatThePluginDeclaresAsAPasswordIsHidden()
    {
        int rebalances = 2;
        const HttpStub<> worker([&](const QByteArray& request) -> Reply {
            if (rebalances-- > 0) {
                return {409, quoted("{'error_code':409,'message':'Cannot complete request momentarily'}")};
            }
            if (request.startsWith("GET /connector-plugins/Shop/config ")) {
                return {200, quoted("[{'name':'shop.pin','type':'PASSWORD'},{'name':'shop.host','type':'STRING'}]")};
            }
            return {200, quoted("{'s':{'status':{'name':'s','tasks':[{'id':0,'state':'FAILED','trace':'X: "
                                "outer\\nCaused by: Y: 4711 is wrong\\n at Z'}]},"
                                "'info':{'config':{'connector.class':'Shop','shop.pin':'4711','shop.host':'h','"
                                "transforms.t.type':'Shop','transforms.t.shop.pin':'1234'}}}}")};
        });
        const ConnectClient client(QUrl("http://" + worker.address() + "/connectors/"), {});
        auto listing = std::async(std::launch::async, [&] { return client.list({}); });
        AWAIT(listing.wait_for(0s) == std::future_status::ready);
        const Connector connector = must(listing.get()).at(0);
        QCOMPARE(connector.config, (ConnectorConfig{{"connector.class", "Shop"},
                                                    {"shop.pin", "(hidden)"},
                                                    {"shop.host", "h"},
                                                    {"transforms.t.type", "Shop"},
                                                    {"transforms.t.shop.pin", "(hidden)"}}));
        QCOMPARE(connector.tasks[0].cause(), "Y: (hidden) is wrong");
    }
};

QTEST_GUILESS_MAIN(ConnectorConfigTest)
#include "connector_config_test.moc"
