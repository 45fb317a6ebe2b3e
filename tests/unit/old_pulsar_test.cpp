#include "models/pulsar/wire.h"
#include "tests/support/programs.h"

#include <QJsonArray>

using namespace topicscope;
using namespace topicscope::test;

/// Replies as Pulsar's source before 3.1 writes them. The sandbox's broker is newer.
class OldPulsarTest : public QObject {
    Q_OBJECT

private slots:
    void eachPropertyHasAHeader()
    {
        HttpReply reply{200, "v", {{"x-pulsar-publish-time", "2024-02-29T10:00:00.000Z"}}};
        reply.exactHeaders = {{"X-Pulsar-PROPERTY-traceId", "aB"}, {"X-Pulsar-PROPERTY-TraceID", "c"}};
        const auto headers = must(pulsar::parseEntry(reply)).records.at(0).headers;
        QVERIFY((headers == std::vector<Header>{{"TraceID", "c"}, {"traceId", "aB"}}));
    }

    void hashRangesAreText()
    {
        const QJsonObject consumer{{"keyHashRanges", QJsonArray{"[0, 99]", "[200, 65535]"}}};
        QVERIFY((pulsar::hashRangesOf(consumer) == std::vector<std::pair<int, int>>{{0, 99}, {200, 65535}}));
    }
};

QTEST_GUILESS_MAIN(OldPulsarTest)
#include "old_pulsar_test.moc"
