#include "models/copy/copy.h"
#include "models/profiles/profile_store.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"

#include <QDir>
#include <QtEndian>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using namespace std::string_literals;

const QMap<QString, QString> keptForever{{"retention.ms", "-1"}};

Outcome oracle(const QStringList& arguments)
{
    // Debian's own Python is the one that has Debian's Avro.
    return mustRun("/usr/bin/python3", QStringList(SOURCE_DIR "/tests/oracles/python/query_oracle.py") + arguments);
}

/// Every part of every record with its place, as kcat reads them.
QByteArray dumpByKcat(const Brokers& brokers, const QString& topic)
{
    const QString path = scratchPath("dump");
    mustRun("sh", {"-c", "for p in 0 1 2; do kcat -b $0 -C -e -q -t $1 -p $p -f '%p %o %T %K %k %S %s %h\\n'; done >$2",
                   brokers.address(), topic, path});
    return contentOf(path);
}

} // namespace

class ClusterWorkbenchTest : public QObject {
    Q_OBJECT

    const Brokers m_source{{"--brokers", "1"}};
    const Brokers m_destination{{"--brokers", "1"}};
    const GatedCluster m_from = m_source.connect().cluster;
    const GatedCluster m_to = m_destination.connect().cluster;
    RegistryStub m_registry;
    QString m_orders;
    QString m_payments;

    Outcome copy(const QString& from, const QString& to, const QStringList& more) const
    {
        return m_source.cli(QStringList{"copy", "--topic", from, "--to-topic", to, "--json"} + more);
    }

private slots:
    void initTestCase()
    {
        QFileInfo(CopyRequest().journalPath()).dir().removeRecursively();
        m_registry.add(7, oracle({"schema"}).out.toUtf8());
        for (const auto& [topic, name] : {std::pair{&m_orders, "orders"}, {&m_payments, "payments"}}) {
            *topic = quickTopic(m_from, name, 3, keptForever);
            mustRun(cliProgram,
                    {"produce", "--bootstrap-server", m_source.address(), "--topic", *topic, "--keep-partitions",
                     "--format", "jsonl", "--file", scratchFile("seeded.jsonl", oracle({name}).out.toUtf8())});
        }
    }

    void queriesAnswerAsKcatsOutputDoes()
    {
        const QList<QJsonObject> answers = oracle({"answers", m_source.address(), m_orders, m_payments}).jsonLines();
        QCOMPARE(answers.size(), 8);
        for (const QJsonObject& answer : answers) {
            const Outcome ours =
                m_source.cli({"query", "--schema-registry", m_registry.address(), "--json", answer["sql"].toString()});
            QVERIFY2(ours.exitCode == 0 && ours.err.startsWith("Complete"), qPrintable(ours.err));
            QStringList rows = ours.lines();
            QStringList expected = answer["rows"].toVariant().toStringList();
            rows.sort();
            expected.sort();
            QVERIFY(!expected.isEmpty());
            QCOMPARE(rows, expected);
        }
        VERIFY_HAS(m_source.cli({"query", "select max(value ->> 'cents') from " + m_payments}).err,
                   "seems to refer to schema 7");
        QCOMPARE(m_source.cli({"query", "drop table " + m_orders}).exitCode, 2);
        QCOMPARE(m_source.cli({"query", "select * from absent"}).exitCode, 1);
    }

    void aCopyBetweenClustersIsIdenticalUnderKcat()
    {
        put(m_from, m_orders, {{"", "\xff\0"s, {{"a", "1"}, {"a", "2"}, {"e", ""}}, noTimestamp}, {std::nullopt, ""}});
        const QString topic = quickTopic(m_to, "copied", 3, keptForever);
        QFile::remove(ProfileStore::defaultPath());
        must(ProfileStore().save({.name = "other", .bootstrapServers = m_destination.address()}));
        const QStringList options{"--to-profile", "other", "--keep-partitions"};
        const QJsonObject dry = copy(m_orders, topic, options + QStringList("--dry-run")).jsonLines().value(0);
        QVERIFY(dry["records"] == 3002 && dry["delivered"] == 0);
        QCOMPARE(dumpByKcat(m_destination, topic), "");

        const Outcome copied = copy(m_orders, topic, options);
        QVERIFY2(copied.exitCode == 0, qPrintable(copied.err));
        const QJsonObject counts = copied.jsonLines().value(0);
        QVERIFY(counts["records"] == 3002 && counts["delivered"] == 3002 && counts["failed"] == 0);
        QVERIFY(dumpByKcat(m_destination, topic) == dumpByKcat(m_source, m_orders));
        QCOMPARE(copy(m_orders, m_orders, {}).jsonLines().value(0)["delivered"], 3002);
    }

    void schemaIdsAreCheckedAndTranslated()
    {
        const RealRegistry theirs;
        const QString topic = quickTopic(m_to, "translated", 3, keptForever);
        const QStringList options{"--schema-registry",     m_registry.address(),   "--to-bootstrap-server",
                                  m_destination.address(), "--to-schema-registry", theirs.address(),
                                  "--keep-partitions"};
        VERIFY_HAS(copy(m_payments, topic, options + QStringList("--dry-run")).err,
                   "schema 7, which the destination's registry lacks");
        const Outcome copied = copy(m_payments, topic, options + QStringList("--translate-schema-ids"));
        QVERIFY2(copied.exitCode == 0, qPrintable(copied.err));

        const QJsonValue registered = theirs.ask("/subjects/" + topic + "-value/versions/latest");
        VERIFY_HAS(registered["schema"].toString(), "Payment");
        QByteArray framing(5, '\0');
        qToBigEndian<qint32>(registered["id"].toInt(), framing.data() + 1);
        QVERIFY(registered["id"] != 7);
        QVERIFY(dumpByKcat(m_destination, topic) ==
                dumpByKcat(m_source, m_payments).replace(QByteArray(" \0\0\0\0\7", 6), ' ' + framing));
    }

    void afterAKilledBrokerAResumeLeavesNothingMissing()
    {
        constexpr int each = 250'000;
        const QString from = quickTopic(m_from, "long", 3);
        const QString to = quickTopic(m_to, "long", 3);
        mustRun("sh", {"-c", "for p in 0 1 2; do seq 0 $2 | kcat -b $0 -P -t $1 -p $p; done", m_source.address(), from,
                       QString::number(each - 1)});
        const CopyRequest request{.source = {m_from, nullptr, m_source.address()},
                                  .destination = {m_to, nullptr, m_destination.address()},
                                  .scan = {.topics = {from}},
                                  .topic = to,
                                  .keepPartitions = true};
        bool killed = false;
        // The listener holds the read up, so the broker dies with records on their way and more to come.
        const CopyStatus interrupted =
            must(runCopy(request,
                         [&](const CopyStatus& status) {
                             if (status.report.delivered > 0 && !std::exchange(killed, true)) {
                                 m_destination.launcher({"kill-broker", "1"});
                             }
                         },
                         {}));
        QVERIFY(killed && !interrupted.complete() && interrupted.resumable());

        m_destination.launcher({"start-broker", "1"});
        const Outcome resumed =
            copy(from, to, {"--to-bootstrap-server", m_destination.address(), "--keep-partitions", "--resume"});
        QVERIFY2(resumed.exitCode == 0, qPrintable(resumed.err));
        const QJsonArray named = resumed.jsonLines().value(0)["possible_duplicates"].toArray();
        for (int partition = 0; partition < 3; ++partition) {
            int next = 0;
            for (const QString& line :
                 m_destination.kcat({"-C", "-e", "-q", "-t", to, "-p", QString::number(partition)}).lines()) {
                const int offset = line.toInt();
                QVERIFY(offset == next || (offset < next && std::ranges::any_of(
                                                                named,
                                                                [&](const QJsonValue& span) {
                                                                    return span["partition"] == partition &&
                                                                           span["first"].toInt() <= offset &&
                                                                           offset <= span["last"].toInt();
                                                                })));
                next += offset == next ? 1 : 0;
            }
            QCOMPARE(next, each);
        }
    }
};

QTEST_GUILESS_MAIN(ClusterWorkbenchTest)
#include "workbench_test.moc"
