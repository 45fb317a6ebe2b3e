#include "models/base/bytes.h"
#include "models/formats/schema.h"
#include "tests/support/programs.h"

#include <QJsonArray>

using namespace topicscope;
using namespace topicscope::test;

/// Java writes random values under random schemas. We show each, encode what we showed, and Java reads that.
class JavaValuesTest : public QObject {
    Q_OBJECT

private slots:
    void whatIsShownEncodesToTheSameValue_data()
    {
        QTest::addColumn<Schema::Type>("type");
        QTest::addRow("avro") << Schema::Type::Avro;
        QTest::addRow("protobuf") << Schema::Type::Protobuf;
    }

    void whatIsShownEncodesToTheSameValue()
    {
        QFETCH(const Schema::Type, type);
        constexpr int schemas = 600;
        const QString source = SOURCE_DIR "/tests/oracles/serializers/RandomValues.java";
        const QStringList java{"--pulsar",
                               "tool",
                               "java",
                               source,
                               QTest::currentDataTag(),
                               qEnvironmentVariable("TOPICSCOPE_TEST_SEED", "15"),
                               QString::number(schemas)};
        const QList<QJsonObject> cases = mustRun(LAUNCHER, java).jsonLines();
        QCOMPARE(cases.size(), schemas);
        std::string encoded;
        for (const QJsonObject& each : cases) {
            const QString text = each["schema"].toString();
            const auto schema = Schema::compile({type, text.toStdString()});
            QVERIFY2(schema, qPrintable(schema ? text : schema.error().text() + '\n' + text));
            const Schema::MessagePath message = must((*schema)->findMessage({}));
            for (const auto value : each["values"].toArray()) {
                const QString context = '\n' + value.toString() + '\n' + text;
                const auto shown = (*schema)->decode(must(fromHex(value.toString().toStdString())), message);
                QVERIFY2(shown, qPrintable(shown ? text : shown.error().text() + context));
                QCOMPARE(shown->leftOver, 0);
                const auto bytes = (*schema)->encode(shown->text, message);
                QVERIFY2(bytes, qPrintable(bytes ? text : bytes.error().text() + '\n' + toText(shown->text) + context));
                encoded += QByteArray::fromStdString(*bytes).toHex().toStdString() + '\n';
            }
            VERIFY_OK((*schema)->encode((*schema)->skeleton(message), message));
        }
        const QString differences =
            mustRun(LAUNCHER, java + QStringList{"judge"}, QByteArray::fromStdString(encoded)).out;
        QVERIFY2(differences.isEmpty(), qPrintable(differences));

        // The judge must be able to object: here each schema's first value stands in for all of them.
        QString firsts;
        for (const QJsonObject& each : cases) {
            firsts += (each["values"][0].toString() + '\n').repeated(each["values"].toArray().size());
        }
        QVERIFY(mustRun(LAUNCHER, java + QStringList{"judge"}, firsts.toLatin1()).out.count("written:") > schemas);
    }
};

QTEST_GUILESS_MAIN(JavaValuesTest)
#include "java_values_test.moc"
