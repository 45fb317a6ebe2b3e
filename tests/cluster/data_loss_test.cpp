#include "models/groups/data_loss.h"
#include "tests/support/records.h"

using namespace topicscope;
using namespace topicscope::test;

/// The preview of what a config change deletes.
class DataLossTest : public QObject {
    Q_OBJECT

private:
    [[nodiscard]] DataLoss lossOf(const QString& topic, const QString& key, const std::optional<QString>& value) const
    {
        const Metadata metadata = must(m_cluster->metadata(Cluster::Detail::None, {}));
        return must(lossByConfig(*m_cluster, *metadata.find(topic), key, value, {}));
    }

    const Brokers m_brokers;
    const GatedCluster m_cluster = m_brokers.connect().cluster;

private slots:
    void aSizeLimitIsEstimatedFromTheRecords()
    {
        const QString topic = quickTopic(m_cluster, "sized", 1);
        put(m_cluster, topic, std::vector<Draft>(100, {.value = std::string(10'000, 'x')}));
        const DataLoss loss = lossOf(topic, "retention.bytes", "255000");
        QCOMPARE(loss.records, 75);
        VERIFY_HAS(loss.summary(), "About 75 of 100");
        QVERIFY(!lossOf(topic, "retention.bytes", "2000000").possible());
    }

    void largeOldRecordsAreNotPromisedToStay()
    {
        const QString topic = quickTopic(m_cluster, "shrunk", 1);
        std::vector<Draft> drafts(100, {.value = std::string(10'000, 'x')});
        drafts.resize(2500, {.value = "x"});
        put(m_cluster, topic, drafts);
        const DataLoss loss = lossOf(topic, "retention.bytes", "500000");
        QVERIFY(loss.records > 0);
        VERIFY_HAS(loss.details().join(' '), "Only the newest records were measured");
        QVERIFY2(!lossOf(topic, "retention.bytes", "2000000").possible(), "The whole log is smaller than this");
    }

    void compactionDropsTombstonesToo()
    {
        const QString topic = quickTopic(m_cluster, "buried", 1);
        put(m_cluster, topic, {{"a", "1"}, {"a", std::nullopt}, {"b", std::nullopt}, {"b", "2"}, {"", "3"}, {{}, "4"}});
        VERIFY_HAS(lossOf(topic, "cleanup.policy", "compact").summary(), "4 of 6 records");
    }

    void theBrokersOwnRetentionIsPreviewedToo()
    {
        const QString topic = quickTopic(m_cluster, "inheriting", 1, {{"retention.ms", "-1"}});
        const std::int64_t now = QDateTime::currentMSecsSinceEpoch();
        put(m_cluster, topic, {{.value = "old", .timestamp = now - 400 * 86'400'000LL}, {.value = "new"}});
        VERIFY_HAS(lossOf(topic, "retention.ms", std::nullopt).summary(), "1 of 2 records");
    }
};

QTEST_GUILESS_MAIN(DataLossTest)
#include "data_loss_test.moc"
