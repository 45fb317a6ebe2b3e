#include "models/base/files.h"
#include "models/base/task.h"
#include "tests/support/consumers.h"

#include <QDir>
#include <QJsonArray>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

/// One case of tests/samples/cli-lines.txt: the rest of each of its lines, by the line's first word.
using Case = QMap<QString, QString>;

/// Without comments and empty lines.
QStringList linesOf(const QString& sample)
{
    QStringList lines = QString(contentOf(SOURCE_DIR "/tests/samples/" + sample)).split('\n', Qt::SkipEmptyParts);
    lines.removeIf([](const QString& line) { return line.startsWith('#'); });
    return lines;
}

QList<Case> releasedCases()
{
    QList<Case> cases;
    for (const QString& line : linesOf("cli-lines.txt")) {
        if (line.startsWith('$')) {
            cases.emplaceBack();
        }
        cases.last().insert(line.section(' ', 0, 0), line.section(' ', 1));
    }
    return cases;
}

/// `path` is such as "writers.0.rule".
QString typeAt(QJsonValue value, const QString& path)
{
    for (const QString& step : path.split('.')) {
        value = value.isArray() ? value[step.toInt()] : value[step];
    }
    const QMap<QJsonValue::Type, QString> names{{QJsonValue::Null, "null"},     {QJsonValue::Bool, "boolean"},
                                                {QJsonValue::Double, "number"}, {QJsonValue::String, "string"},
                                                {QJsonValue::Array, "array"},   {QJsonValue::Object, "object"}};
    return names.value(value.type(), "missing");
}

} // namespace

class ReleasedCliTest : public QObject {
    Q_OBJECT

    Brokers m_brokers{QStringList{"--brokers", "1"}};
    std::unique_ptr<RunningConsumer> m_billing;

private slots:
    /// Stands in for the demo that the manual's examples run on.
    void initTestCase()
    {
        m_brokers.tool("topics", {"--create", "--topic", "orders", "--partitions", "12"});
        must(awaitTopic(*m_brokers.connect().cluster, "orders", {}));
        QByteArray orders;
        for (int number = 0; number < 1000; ++number) {
            orders += QString("order-%1|{\"amount\":%1}\n").arg(number).toUtf8();
        }
        m_brokers.kcat({"-P", "-t", "orders", "-K", "|"}, orders);
        readAndLeave(m_brokers, "audit", "orders", 1000);
        m_billing = RunningConsumer::kcat(m_brokers, "billing", "orders");
        AWAIT_EQUAL_WITHIN(60s, lagsByKafkaTool(m_brokers, "billing").size(), 12);

        const QString folder = scratchPath("work");
        QVERIFY(QDir().mkpath(folder) && QDir::setCurrent(folder));
        must(writeFile(
            "small.json",
            R"({"format": "topicscope-scenario", "version": 1, "partitions": 2, "partitioners": ["java"], "workload": {"records": 500}})"));
        qputenv("servers", m_brokers.address().toUtf8());
        qputenv("PATH", BINARY_DIR "/bin:" + qgetenv("PATH"));
    }

    void eachLineDoesWhatItDid_data()
    {
        QTest::addColumn<Case>("expected");
        const QList<Case> cases = releasedCases();
        QVERIFY(cases.size() > 80);
        for (const Case& each : cases) {
            QTest::newRow(qPrintable(each["$"])) << each;
        }
    }

    void eachLineDoesWhatItDid()
    {
        const QFETCH(Case, expected);
        Outcome outcome;
        // A live rate is rightly unknown when its broker answers late. The types are those of a run where none did.
        const auto ranWithEveryRate = [&] {
            outcome = run("bash", {"-c", expected["$"]});
            return !expected.value("fields").contains("rate:number ") || !outcome.out.contains(R"("rate":null)");
        };
        AWAIT_WITHIN(60s, ranWithEveryRate());
        QVERIFY2(outcome.exitCode == expected["exit"].toInt(),
                 qPrintable(QString("Exit code %1. %2").arg(outcome.exitCode).arg(outcome.err)));
        if (expected.contains("prints")) {
            QCOMPARE(outcome.out.trimmed(), expected["prints"]);
            return;
        }
        QCOMPARE(outcome.lines().size(), expected["lines"].toInt());
        for (const QJsonObject& line : outcome.jsonLines()) {
            for (const QString& field : expected["fields"].split(' ')) {
                const QString type = field.section(':', 1);
                const QString found = typeAt(line, field.section(':', 0, 0));
                QVERIFY2(type == found || (type.endsWith('?') && (found == "null" || type.chopped(1) == found)),
                         qPrintable(field + " is " + found));
            }
        }
    }

    void eachFlagIsStillKnownAndTakesAValueAsItDid()
    {
        for (const QString& line : linesOf("cli-flags.txt")) {
            const QStringList words = line.split(' ');
            const QString help = cli({words[0], "--help"}).out;
            for (const QString& flag : words.mid(1)) {
                const QString name = QString(flag).remove('=');
                const auto match =
                    QRegularExpression("\n  (?:-[-.\\w]+, )*" + name + "(?:, -[-.\\w]+)*( <)?(?(1)|\\s)").match(help);
                QVERIFY2(match.hasMatch(), qPrintable(words[0] + " lacks " + name));
                QVERIFY2(match.hasCaptured(1) == flag.endsWith('='), qPrintable(words[0] + " changed " + name));
            }
        }
    }

    void cleanupTestCase()
    {
        m_billing.reset();
        QVERIFY(awaitBackground(60s));
    }
};

QTEST_GUILESS_MAIN(ReleasedCliTest)
#include "released_cli_test.moc"
