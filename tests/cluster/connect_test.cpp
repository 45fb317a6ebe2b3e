#include "tests/support/brokers.h"
#include "tests/support/closed_port.h"

#include <QTcpServer>

using namespace topicscope;
using namespace topicscope::test;

class ConnectTest : public QObject {
    Q_OBJECT

private slots:
    void unknownHost()
    {
        const auto dialer = std::make_shared<Dialer>(
            [](const QString&) -> Result<QStringList> { return fail(ErrorKind::UnknownHost, "Host not found"); });
        const auto connection = connectTo({"x", "broker.invalid:9092"}, {}, {dialer});
        QCOMPARE(connection.error().kind, ErrorKind::UnknownHost);
        VERIFY_HAS(connection.error().summary, "broker.invalid");
    }

    void refused()
    {
        const ClosedPort port;
        const Outcome outcome = cli({"topics", "--list", "--bootstrap-server", port.address()});
        QCOMPARE(outcome.exitCode, 1);
        VERIFY_HAS(outcome.err, port.address() + " refused the connection");
    }

    void notAKafkaPort_data()
    {
        QTest::addColumn<QByteArray>("answer");
        QTest::addColumn<QString>("cause");
        QTest::newRow("web") << QByteArray("HTTP/1.1 400 Bad Request\r\n\r\n") << "web server";
        QTest::newRow("tls") << QByteArray("\x15\x03\x03\x00\x02\x02\x50", 7) << "expects TLS";
        QTest::newRow("other") << QByteArray("SSH-2.0-server\r\n") << "another protocol";
        QTest::newRow("closes") << QByteArray() << "closed the connection";
    }

    void notAKafkaPort()
    {
        QFETCH(QByteArray, answer);
        QFETCH(QString, cause);
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        connect(&server, &QTcpServer::newConnection, this, [&] {
            QTcpSocket* socket = server.nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, socket, [socket, answer] {
                socket->write(answer);
                socket->disconnectFromHost();
            });
        });
        const Outcome outcome =
            cli({"topics", "--list", "--bootstrap-server", QString("127.0.0.1:%1").arg(server.serverPort())});
        QCOMPARE(outcome.exitCode, 1);
        VERIFY_HAS(outcome.err,
                   QTest::currentDataTag() == QString("tls") ? "SASL_SSL" : "does not answer as a Kafka broker");
        VERIFY_HAS(outcome.err, cause);
    }

    void oneDeadServerInTheListDoesNoHarm()
    {
        const ClosedPort port;
        const auto connection = connectTo({"x", port.address() + ',' + Brokers().address()}, {});
        VERIFY_OK(connection);
        QCOMPARE(connection->metadata.brokers.size(), 3U);
        QVERIFY(connection->warnings.empty());
    }

    void advertisedAddressUnreachable()
    {
        const ClosedPort port;
        const Brokers broker({"--brokers", "1", "--set", "advertised.listeners=PLAINTEXT://" + port.address()});
        // Repeated, because librdkafka drops the bootstrap connection at a moment of its own choosing.
        for (int attempt = 0; attempt < 4; ++attempt) {
            const auto connection = connectTo({"x", broker.address()}, {});
            QVERIFY(!connection);
            VERIFY_HAS(connection.error().text(),
                       broker.address() + " answers, but broker 1 advertises " + port.address());
            VERIFY_HAS(connection.error().advice, "advertised.listeners");
        }
    }
};

QTEST_GUILESS_MAIN(ConnectTest)
#include "connect_test.moc"
