#include "models/kafka/wire/client.h"
#include "models/kafka/wire/group_messages.h"
#include "tests/support/programs.h"

#include <QTcpServer>
#include <QTcpSocket>

#include <future>

using namespace topicscope;
using namespace topicscope::kafka::wire;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

QByteArray framed(const QByteArray& bytes)
{
    QByteArray size(4, '\0');
    qToBigEndian(static_cast<qint32>(bytes.size()), size.data());
    return size + bytes;
}

/// A broker on loopback that speaks only versions 0 and 1 of DeleteGroups, and answers it when the test says so.
class ScriptedBroker : public QTcpServer {
public:
    struct Request {
        int version = 0;
        QByteArray correlationId;
        Clock::time_point arrived;
    };

    ScriptedBroker()
    {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::newConnection, this, [this] {
            socket = nextPendingConnection();
            connect(socket, &QTcpSocket::readyRead, this, [this] { readRequests(); });
        });
    }

    [[nodiscard]] std::unique_ptr<Channel> channel() const
    {
        return std::make_unique<Channel>(Endpoint{"127.0.0.1", serverPort()},
                                         std::make_shared<Connector>(Access(), false));
    }

    void answer(qsizetype request, const std::string& group, int throttleMs = 0) const
    {
        DeleteGroupsResponse response{throttleMs, {{group}}};
        socket->write(
            framed(requests[request].correlationId + QByteArray::fromStdString(must(encode(response, 1, false)))));
    }

    QTcpSocket* socket = nullptr;
    QList<Request> requests;

private:
    void readRequests()
    {
        while (socket->bytesAvailable() >= 4 &&
               socket->bytesAvailable() >= 4 + qFromBigEndian<qint32>(socket->peek(4).constData())) {
            const QByteArray bytes = socket->read(qFromBigEndian<qint32>(socket->read(4).constData()));
            const Request request{qFromBigEndian<qint16>(bytes.constData() + 2), bytes.sliced(4, 4), Clock::now()};
            if (qFromBigEndian<qint16>(bytes.constData()) != ApiVersionsRequest::api.key) {
                requests.append(request);
                continue;
            }
            // As a broker that knows no later version of ApiVersions does.
            constexpr std::int16_t unsupportedVersion = 35;
            ApiVersionsResponse response{request.version > 0 ? unsupportedVersion : std::int16_t{0},
                                         {{DeleteGroupsRequest::api.key, 0, 1}, {MetadataRequest::api.key, 0, 2}}};
            socket->write(framed(request.correlationId + QByteArray::fromStdString(must(encode(response, 0, false)))));
        }
    }
};

using Deleted = ReplyTo<DeleteGroupsRequest>;

std::future<Deleted> deleteSoon(Channel& channel, const Wait& wait = {.patience = 60s})
{
    return std::async(std::launch::async, [&channel, wait] { return channel.call(DeleteGroupsRequest{{"g"}}, wait); });
}

template <class Value>
Value awaited(std::future<Value>& future)
{
    if (!QTest::qWaitFor([&] { return future.wait_for(0s) == std::future_status::ready; }, 30'000)) {
        qFatal("The call never returned");
    }
    return future.get();
}

} // namespace

class WireTest : public QObject {
    Q_OBJECT

private slots:
    void lengthsThatTheReplyCannotHoldAreRefused_data()
    {
        QTest::addColumn<QByteArray>("hex");
        QTest::addColumn<int>("version");
        QTest::newRow("two billion items") << QByteArray("00000000 7fffffff") << 1;
        QTest::newRow("a negative count") << QByteArray("00000000 fffffffe") << 1;
        QTest::newRow("a long string") << QByteArray("00000000 00000001 7fff 6162") << 1;
        QTest::newRow("a compact count of 2^63") << QByteArray("00000000 ffffffffffffffffff01") << 2;
        QTest::newRow("an endless varint") << QByteArray("00000000 ffffffffffffffffffffffff") << 2;
        QTest::newRow("a long tagged field") << QByteArray("00000000 01 01 05 7f 00") << 2;
        QTest::newRow("nothing") << QByteArray() << 1;
    }

    void lengthsThatTheReplyCannotHoldAreRefused()
    {
        const QFETCH(QByteArray, hex);
        const QFETCH(int, version);
        const std::string bytes = QByteArray::fromHex(hex).toStdString();
        const auto reply = decodeReply<DeleteGroupsRequest>({nullptr, bytes}, version);
        QVERIFY(!reply);
        QCOMPARE(reply.error().summary, "The broker sent a malformed DeleteGroups message.");
    }

    void unknownTaggedFieldsAreSkipped()
    {
        const std::string bytes = QByteArray::fromHex("00000007 02 0267 0000 01 09 02 abcd 01 03 00").toStdString();
        const auto reply = must(decodeReply<DeleteGroupsRequest>({nullptr, bytes}, 2));
        QCOMPARE(reply.throttleTimeMs, 7);
        QCOMPARE(reply.results.at(0).groupId, "g");
    }

    void aNameTooLongForKafkaIsRefused()
    {
        DeleteGroupsRequest request{{std::string(32'768, 'g')}};
        QVERIFY(!encode(request, 1, false));
    }

    /// The exchange in section 3 of RFC 7677.
    void scramGivesTheProofOfTheRfcAndChecksTheServers()
    {
        const std::string nonce = "rOprNGfwEbeRWgbNEkqO%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0";
        const auto afterChallenge = [](const std::string& challenge) {
            auto scram = scramMechanism({.saslMechanism = "SCRAM-SHA-256", .user = "user", .password = "pencil"},
                                        "rOprNGfwEbeRWgbNEkqO");
            must(scram->step("", {}));
            auto proof = scram->step(challenge, {});
            return std::pair(std::move(scram), proof);
        };
        const std::string challenge = "r=" + nonce + ",s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096";
        const auto [scram, proof] = afterChallenge(challenge);
        QCOMPARE(*must(proof), "c=biws,r=" + nonce + ",p=dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ=");
        QVERIFY(!must(scram->step("v=6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=", {})));
        QVERIFY(!afterChallenge(challenge).first->step("v=7rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=", {}));
        QVERIFY(!afterChallenge("r=another,s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096").second);
        QVERIFY(!afterChallenge("r=" + nonce + ",s=W22ZaJ0SNY7soEsUEjb6gQ==,i=2000000000").second);
    }

    void requestsOverlapInTheVersionThatBothSpeak()
    {
        ScriptedBroker broker;
        const auto channel = broker.channel();
        auto replies = std::async(std::launch::async, [&] {
            return channel->callAll(std::vector<DeleteGroupsRequest>(3), {.patience = 60s});
        });
        AWAIT_EQUAL(broker.requests.size(), 3);
        QCOMPARE(broker.requests[0].version, 1);
        for (const int i : {0, 1, 2}) {
            broker.answer(i, std::to_string(i));
        }
        QCOMPARE(must(awaited(replies)[2]).results.at(0).groupId, "2");
        const Error tooOld = channel->call(MetadataRequest(), {}).error();
        QCOMPARE(tooOld.kind, ErrorKind::Unsupported);
        VERIFY_HAS(tooOld.summary, "supports versions 0 to 2 of the Metadata request");
    }

    void aThrottleTimeHoldsBackTheNextRequest()
    {
        ScriptedBroker broker;
        const auto channel = broker.channel();
        auto first = deleteSoon(*channel);
        AWAIT_EQUAL(broker.requests.size(), 1);
        const auto answered = Clock::now();
        broker.answer(0, "g", 400);
        VERIFY_OK(awaited(first));
        auto second = deleteSoon(*channel);
        AWAIT_EQUAL(broker.requests.size(), 2);
        broker.answer(1, "g");
        VERIFY_OK(awaited(second));
        QVERIFY(broker.requests[1].arrived - answered >= 400ms);
    }

    void aStopSaysWhetherTheRequestWasSent()
    {
        ScriptedBroker broker;
        const auto channel = broker.channel();
        // The broker answers nothing until the event loop runs, so this request is still waiting for its connection.
        const std::stop_source early;
        auto unsentCall = deleteSoon(*channel, {early.get_token(), 60s});
        QCOMPARE(unsentCall.wait_for(100ms), std::future_status::timeout);
        early.request_stop();
        QVERIFY(unsentCall.get().error().beforeSending);

        const std::stop_source late;
        auto sentCall = deleteSoon(*channel, {late.get_token(), 60s});
        AWAIT_EQUAL(broker.requests.size(), 1);
        late.request_stop();
        const Error error = sentCall.get().error();
        QCOMPARE(error.kind, ErrorKind::Cancelled);
        QVERIFY(!error.beforeSending);
    }

    void aBadReplyFailsItsCallAndTheNextCallConnectsAgain_data()
    {
        QTest::addColumn<QByteArray>("sizeHex");
        QTest::addColumn<bool>("rightId");
        QTest::addColumn<QString>("message");
        QTest::newRow("two gigabytes") << QByteArray("7fffffff") << true << "above the limit of 256 MiB";
        QTest::newRow("negative size") << QByteArray("ffffffff") << true << "not a reply to the request";
        QTest::newRow("another id") << QByteArray("00000004") << false << "not a reply to the request";
        QTest::newRow("half a reply") << QByteArray("00000010") << true << "did not answer in time";
    }

    void aBadReplyFailsItsCallAndTheNextCallConnectsAgain()
    {
        const QFETCH(QByteArray, sizeHex);
        const QFETCH(bool, rightId);
        const QFETCH(QString, message);
        ScriptedBroker broker;
        const auto channel = broker.channel();
        auto first = deleteSoon(*channel, {.patience = message.contains("in time") ? 2s : 60s});
        AWAIT_EQUAL(broker.requests.size(), 1);
        broker.socket->write(QByteArray::fromHex(sizeHex) + (rightId ? broker.requests[0].correlationId : "oops"));
        const Error error = awaited(first).error();
        VERIFY_HAS(error.summary, message);
        QVERIFY(error.leavesDoubt());
        auto second = deleteSoon(*channel);
        AWAIT_EQUAL(broker.requests.size(), 2);
        broker.answer(1, "g");
        VERIFY_OK(awaited(second));
    }
};

QTEST_GUILESS_MAIN(WireTest)
#include "wire_test.moc"
