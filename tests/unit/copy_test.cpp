#include "models/cluster/changes.h"
#include "models/copy/copy.h"
#include "models/copy/copy_journal.h"
#include "tests/support/programs.h"
#include "tests/support/record_cluster.h"
#include "tests/support/registry.h"

#include <QDir>

#include <random>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using namespace std::string_literals;
using Fate = RecordCluster::Fate;

const CopyListener unheard = [](const CopyStatus&) {};

/// The value of a record is its partition and its offset.
std::vector<Draft> numberedDrafts(int partitions, int each)
{
    std::vector<Draft> drafts;
    for (int offset = 0; offset < each; ++offset) {
        for (int partition = 0; partition < partitions; ++partition) {
            drafts.push_back({std::to_string(offset % 7),
                              QString("%1 %2").arg(partition).arg(offset).toStdString(),
                              {{"trace", "t"}, {"b3-span", "s"}, {"kept", std::nullopt}},
                              5000 + offset,
                              partition});
        }
    }
    return drafts;
}

QStringList valuesOf(const RecordCluster& cluster, const QString& topic, int partition = 0)
{
    QStringList values;
    for (const Draft& draft : cluster.recordsOf(topic, partition)) {
        values.append(toText(draft.value.value_or("null")));
    }
    return values;
}

} // namespace

class CopyTest : public QObject {
    Q_OBJECT

    std::shared_ptr<RecordCluster> m_cluster;
    ActivityLog m_log{scratchPath("activity.jsonl")};

    [[nodiscard]] CopyRequest requestFor(const QString& from, const QString& to, bool readOnly = false) const
    {
        const CopyEnd end{m_cluster->connect(m_log, readOnly).cluster, nullptr, "memory"};
        return {.source = end, .destination = end, .scan = {.topics = {from}}, .topic = to};
    }

private slots:
    void init()
    {
        m_cluster = std::make_shared<RecordCluster>();
        QFileInfo(CopyRequest().journalPath()).dir().removeRecursively();
    }

    void aPreviewSendsNothingAndBoundsTheCopy()
    {
        m_cluster->fill("from", 2, numberedDrafts(2, 30));
        m_cluster->addTopic("to", 2);
        CopyRequest request = requestFor("from", "to");
        request.keepPartitions = true;
        request.droppedHeaders = {"trace", "b3-*"};
        const CopyStatus preview = must(previewCopy(request, 1000, unheard, {}));
        QCOMPARE(preview.summary(), "Checked 60 records. Nothing is sent yet.");
        QVERIFY(must(previewCopy(request, 10, unheard, {})).sampled);
        QCOMPARE(m_cluster->endOf({"to", 0}), 0);

        m_cluster->fill("from", 2, {{.value = "arrived since"}});
        request.previewedRanges = preview.ranges;
        QCOMPARE(must(runCopy(request, unheard, {})).summary(), "Complete: delivered 60 records.");
        QCOMPARE(valuesOf(*m_cluster, "to", 1), valuesOf(*m_cluster, "from", 1));
        QVERIFY(m_cluster->recordsOf("to", 1).back() == (Draft{"1", "1 29", {{"kept", std::nullopt}}, 5029, 1}));
        QVERIFY(!QFile::exists(request.journalPath()));
        QCOMPARE(runCopy(requestFor("from", "to", true), unheard, {}).error().kind, ErrorKind::ReadOnly);
    }

    void aCopyIntoItsSourceEnds()
    {
        m_cluster->fill("loop", 3, numberedDrafts(3, 50));
        QCOMPARE(must(runCopy(requestFor("loop", "loop"), unheard, {})).report.delivered, 150);
    }

    void afterAnyFailuresNothingIsMissingAndDuplicatesAreNamed()
    {
        int duplicates = 0;
        for (unsigned seed = 1; seed <= 60; ++seed) {
            init();
            std::minstd_rand random(seed);
            m_cluster->fill("from", 3, numberedDrafts(3, 40));
            m_cluster->addTopic("to", 4);
            CopyRequest request = requestFor("from", "to");
            request.keepPartitions = seed % 2 == 0;
            request.scan.query.regex = seed % 3 == 0 ? " .*[02468]$" : "";
            CopyStatus status;
            for (int run = 0; !status.complete(); ++run) {
                QVERIFY(run < 5);
                const std::stop_source stop;
                m_cluster->fate = [&](const Draft&) {
                    if (run < 3 && random() % 60 == 0) {
                        stop.request_stop();
                    }
                    return run < 3 && random() % 25 == 0 ? static_cast<Fate>(1 + random() % 3) : Fate::Stored;
                };
                request.resume = run > 0;
                status = must(runCopy(request, unheard, stop.get_token()));
            }
            size_t distinct = 0;
            for (int target = 0; target < 4; ++target) {
                const QStringList values = valuesOf(*m_cluster, "to", target);
                std::map<int, int> later;
                // From the end, so that a record's last copy counts: that one decides what its key ends up as.
                for (qsizetype i = values.size() - 1; i >= 0; --i) {
                    const int partition = values[i].section(' ', 0, 0).toInt();
                    const int offset = values[i].section(' ', 1).toInt();
                    if (values.lastIndexOf(values[i]) == i) {
                        QVERIFY(!later.contains(partition) || offset < later[partition]);
                        later[partition] = offset;
                        ++distinct;
                        continue;
                    }
                    ++duplicates;
                    QVERIFY(std::ranges::any_of(
                        status.progress.partitions.at({"from", partition}).doubtful,
                        [&](const MarkSpan& span) { return span.first.entry <= offset && offset <= span.last.entry; }));
                }
            }
            QCOMPARE(distinct, seed % 3 == 0 ? 60U : 120U);
        }
        QVERIFY(duplicates > 100);
    }

    void aStopSaysWhereAndAResumeKeepsTheEndAndTheCount()
    {
        m_cluster->fill("from", 1, numberedDrafts(1, 100));
        m_cluster->addTopic("to", 1);
        m_cluster->editTopic("to", [](Topic& topic) { topic.id = "first"; });
        CopyRequest request = requestFor("from", "to");
        request.scan.start = {ScanStart::Kind::Newest, 50};
        request.scan.maxMatches = 30;
        const std::stop_source stop;
        m_cluster->fate = [&](const Draft& draft) {
            return draft.value == "0 59" && stop.request_stop() ? Fate::StoredUnanswered : Fate::Stored;
        };
        const CopyStatus stopped = must(runCopy(request, unheard, stop.get_token()));
        QCOMPARE(stopped.summary(), "Incomplete: delivered 9 records; 1 unknown.");
        QCOMPARE(stopped.progress.remainingLines(), QStringList{"from, partition 0: offsets 59–99"});
        QVERIFY(must(previewCopy(request, 1, unheard, {})).earlier);

        m_cluster->fill("from", 1, std::vector<Draft>(20, {.value = "newer", .timestamp = 9000}));
        request.resume = request.keepPartitions = true;
        VERIFY_HAS(runCopy(request, unheard, {}).error().summary, "chose partitions by 'java'");
        request.keepPartitions = false;
        QString id;
        m_cluster->editTopic("to", [&](Topic& topic) { id = std::exchange(topic.id, "another"); });
        VERIFY_HAS(runCopy(request, unheard, {}).error().summary, "deleted and created again");
        m_cluster->editTopic("to", [&](Topic& topic) { topic.id = id; });
        const CopyStatus resumed = must(runCopy(request, unheard, {}));
        QCOMPARE(resumed.summary(), "Complete: delivered the remaining 21 records.");
        QCOMPARE(resumed.progress.doubtfulLines(), QStringList{"from, partition 0: offset 59"});
        QCOMPARE(valuesOf(*m_cluster, "to").last(), "0 79");
        QCOMPARE(runCopy(request, unheard, {}).error().kind, ErrorKind::NotFound);
    }

    void aKilledCopyLeavesAJournal()
    {
        m_cluster->fill("from", 1, numberedDrafts(1, 10));
        m_cluster->addTopic("to", 1);
        CopyRequest request = requestFor("from", "to");
        QByteArray whileSending;
        m_cluster->fate = [&](const Draft&) {
            whileSending = contentOf(request.journalPath());
            return Fate::Stored;
        };
        must(runCopy(request, unheard, {}));
        QVERIFY(QFile::copy(scratchFile("killed.json", whileSending), request.journalPath()));
        request.resume = true;
        const QString told = must(runCopy(request, unheard, {})).details().join('\n');
        VERIFY_HAS(told, "A run was killed");
        VERIFY_HAS(told, "from, partition 0: offsets 0–9");

        const CopyProgress sample = *must(readCopyJournal(SOURCE_DIR "/tests/samples/copy-v1.json"));
        QCOMPARE(sample.remainingLines(), (QStringList{"orders, partition 0: offsets 40–44, 50–99",
                                                       "events, partition 1: ids 12:7 #3 to 14:0"}));
        QCOMPARE(sample.doubtfulLines(), QStringList{"orders, partition 0: offsets 40–41"});
        QVERIFY(!readCopyJournal(
            scratchFile("bad.json", quoted("{'format':'topicscope-copy','version':1,'partitions':[{}]}"))));
    }

    void aRefusedRecordStopsTheCopyOrIsLeftOut()
    {
        m_cluster->fill("from", 1, {{"a", "1"}, {std::nullopt, "2"}, {"c", "3"}});
        CopyRequest request = requestFor("from", "to");
        must(createTopic(request.destination.cluster, {"to", 1, 1}, {}));
        must(setTopicConfig(request.destination.cluster, "to", "cleanup.policy", "compact", {}));
        const CopyStatus stopped = must(runCopy(request, unheard, {}));
        VERIFY_HAS(stopped.refusals.value(0), "from, partition 0, offset 1: The record has no key");
        QCOMPARE(valuesOf(*m_cluster, "to"), QStringList{"1"});
        request.resume = request.skipRefused = true;
        const CopyStatus resumed = must(runCopy(request, unheard, {}));
        QVERIFY(!resumed.complete() && !resumed.resumable() && resumed.failed() == 1);
        QCOMPARE(valuesOf(*m_cluster, "to"), (QStringList{"1", "3"}));
    }

    void aResumeRemembersWhatWasPassedOver()
    {
        m_cluster->fill("from", 2, {{.value = "1"}, {.value = "2", .partition = 1}, {.value = "3", .partition = 1}});
        m_cluster->fill("from", 2, {{.value = std::string(limits::recordBytes, 'x')}, {.value = "4"}, {.value = "5"}});
        m_cluster->addTopic("to", 1);
        CopyRequest request = requestFor("from", "to");
        request.skipRefused = true;
        m_cluster->fate = [&](const Draft& draft) {
            return draft.value == "5" && !request.resume ? Fate::Refused : Fate::Stored;
        };
        QVERIFY(must(runCopy(request, unheard, {})).resumable());
        request.resume = true;
        const CopyStatus resumed = must(runCopy(request, unheard, {}));
        QVERIFY(resumed.progress.finished() && resumed.failed() == 0 && !resumed.complete());
        VERIFY_HAS(resumed.details().join('\n'), "from, partition 0, offset 1: The record is too large");
    }

    void selectedRowsGoInTheOrderOfTheLog()
    {
        m_cluster->addTopic("to", 1);
        CopyRequest request = requestFor("gone", "to");
        for (const int offset : {9, 2, 5}) {
            request.records.push_back(
                std::make_shared<const Record>(Record{"gone", 0, offset, 100 - offset, "k", std::to_string(offset)}));
        }
        QVERIFY(must(runCopy(request, unheard, {})).complete());
        QCOMPARE(valuesOf(*m_cluster, "to"), (QStringList{"2", "5", "9"}));
    }

    void deadLettersGoBackWithoutTheirHeaders()
    {
        const std::vector<Header> spring{{"trace", "t"},
                                         {"kafka_dlt-original-topic", "orders"},
                                         {"kafka_dlt-original-partition", "\0\0\0\2"s},
                                         {"kafka_dlt-exception-fqcn", "ListenerExecutionFailedException"},
                                         {"kafka_dlt-exception-cause-fqcn", "java.io.IOException"},
                                         {"kafka_dlt-original-topic", "orders.retry"},
                                         {"retry_topic-attempts", "\0\0\0\3"s}};
        const std::vector<Header> connect{{"__connect.errors.topic", "events"},
                                          {"__connect.errors.partition", "1"},
                                          {"__connect.errors.exception.class.name", "DataException"}};
        m_cluster->fill("dlt", 1, {{"a", "1", spring}, {"b", "2", connect}, {"c", "3"}, {"d", "4", spring}});
        m_cluster->addTopic("orders", 3);
        CopyRequest request = requestFor("dlt", {});
        const CopyStatus preview = must(previewCopy(request, 100, unheard, {}));
        QCOMPARE(preview.letterGroups.at({"java.io.IOException", "orders"}), 2);
        VERIFY_HAS(preview.refusals.value(0), "events");
        VERIFY_HAS(preview.notes.join(' '), "1 record without dead-letter headers");

        m_cluster->addTopic("events", 2);
        request.letterGroups = {{"IOException"}};
        QCOMPARE(must(previewCopy(request, 100, unheard, {})).records, 2);
        request.letterGroups = {{"Nope"}};
        QVERIFY(!must(runCopy(request, unheard, {})).complete());
        request.letterGroups = {{"DataException"}};
        QCOMPARE(must(runCopy(request, unheard, {})).report.delivered, 1);
        QVERIFY(m_cluster->recordsOf("events", 1).at(0).headers.empty());
        request.letterGroups = {{"java.io.IOException", "orders"}};
        QVERIFY(must(runCopy(request, unheard, {})).complete());
        QCOMPARE(valuesOf(*m_cluster, "orders", 2), (QStringList{"1", "4"}));
        QVERIFY(m_cluster->recordsOf("orders", 2).at(0).headers == std::vector{spring.front()});
    }
};

QTEST_GUILESS_MAIN(CopyTest)
#include "copy_test.moc"
