#include "models/base/bytes.h"
#include "models/messages/sample_data.h"
#include "models/messages/schema_template.h"
#include "models/messages/value_template.h"
#include "tests/support/memory_cluster.h"
#include "tests/support/records.h"

#include <QUuid>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

QStringList filled(const QString& text, int count = 500, int seed = 1)
{
    const ValueTemplate parsed = must(ValueTemplate::parse(text));
    std::mt19937_64 engine(seed);
    QStringList values;
    for (int record = 0; record < count; ++record) {
        values.append(toText(parsed.fill({engine, record, 1'700'000'000'000, "k"})));
    }
    return values;
}

QStringList distinct(QStringList values)
{
    values.removeDuplicates();
    values.sort();
    return values;
}

} // namespace

class SampleDataTest : public QObject {
    Q_OBJECT

private slots:
    void eachBlankKeepsToItsRange()
    {
        QCOMPARE(distinct(filled("{{choice a b| c|d}}")), (QStringList{"a b", "c", "d"}));
        QCOMPARE(distinct(filled("{{int -1 1}}")), (QStringList{"-1", "0", "1"}));
        QCOMPARE(distinct(filled("{{ decimal 1 1.2 1 }}")), (QStringList{"1.0", "1.1", "1.2"}));
        QCOMPARE(distinct(filled("{{decimal -0.014 0.07 2}}")).join(' '),
                 "-0.01 0.00 0.01 0.02 0.03 0.04 0.05 0.06 0.07");
        QCOMPARE(distinct(filled("{{decimal 0.11 0.29 1}}")), QStringList("0.2"));
        QVERIFY(std::abs(filled("{{decimal 1 1.2 1}}", 3000).count("1.0") - 1000) < 100);
        QCOMPARE(filled("{{counter 7}}", 3), (QStringList{"7", "8", "9"}));
        QCOMPARE(filled("{{key}} {{time}} {{date}} {{millis}}", 1)[0],
                 "k 2023-11-14T22:13:20.000Z 2023-11-14 1700000000000");
        QCOMPARE(filled("{a:{b:{{int 4 4}}}}", 1)[0], "{a:{b:4}}");
        QCOMPARE(filled("{{text 5}}", 1)[0].size(), 5);
        const QStringList uuids = filled("{{uuid}}");
        QCOMPARE(distinct(uuids).size(), uuids.size());
        QCOMPARE(QUuid(uuids[0]).version(), QUuid::Random);
        // Under an exponent of 1, three values come in the ratio 6 : 3 : 2.
        const QStringList zipf = filled("{{zipf 3 1}}", 11'000);
        QVERIFY(std::abs(zipf.count("1") - 6000) < 200 && std::abs(zipf.count("3") - 2000) < 200);
    }

    void aSeedGivesTheSameRecords()
    {
        QCOMPARE(filled("{{uuid}}", 5, 3), filled("{{uuid}}", 5, 3));
        QVERIFY(filled("{{uuid}}", 5, 3) != filled("{{uuid}}", 5, 4));
    }

    void aBadBlankIsNamed()
    {
        for (const auto& [text, cause] : {std::pair{"{{gauss 1}}", "no placeholder named 'gauss'"},
                                          {"{{int 9 1}}", "like {{int 1 100}}"},
                                          {"{{int 1}}", "cannot take '1'"},
                                          {"{{zipf 2000000}}", "a million at most"},
                                          {"{{uuid 4}}", "cannot take '4'"},
                                          {"{{decimal nan 2}}", "cannot take"},
                                          {"{{decimal 0.11 0.19 1}}", "cannot take"},
                                          {"{{choice a,b}}", "separated by bars"},
                                          {"x{{schema}}", "the whole template"},
                                          {"{{int 1 2}", "lacks its closing"}}) {
            const auto parsed = ValueTemplate::parse(text);
            QVERIFY2(!parsed, text);
            VERIFY_HAS(parsed.error().text(), cause);
        }
    }

    void aSchemasTemplateFitsItAndVaries_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<int>("format");
        QTest::newRow("Avro") << QString(schemaFolder) + "everything.avsc" << static_cast<int>(Format::Avro);
        QTest::newRow("Protobuf") << scratchFile("s.proto", "syntax = 'proto3'; message S { enum K { A = 0; B = 1; } K "
                                                            "kind = 1; int64 id = 2; double total = 3; }")
                                  << static_cast<int>(Format::Protobuf);
        const QByteArray json =
            "{'type': 'object', 'required': ['code'], 'properties': {'kind': {'enum': ['a', 'b']}, 'code': {'type': "
            "'string', 'minLength': 3, 'maxLength': 3}, 'stars': {'type': 'integer', 'minimum': 1, 'maximum': 10}}}";
        QTest::newRow("JSON Schema") << scratchFile("s.json", QByteArray(json).replace('\'', '"'))
                                     << static_cast<int>(Format::JsonSchema);
    }

    void aSchemasTemplateFitsItAndVaries()
    {
        QFETCH(QString, file);
        QFETCH(int, format);
        const auto codec = must(Codec::open({static_cast<Format>(format), file}));
        const QString drafted = must(templateFromSchema(*codec, {}));
        VERIFY_HAS(drafted, "{{choice ");
        QStringList encoded;
        for (const QString& value : filled(drafted, 300)) {
            encoded.append(toText(toHex(must(codec->encode(value.toStdString(), std::nullopt, {})))));
        }
        QVERIFY2(distinct(encoded).size() > 250, qPrintable(drafted));
    }

    void aFieldThatNoBlankFitsIsLeftOutOrShown()
    {
        const auto memory = std::make_shared<MemoryCluster>();
        memory->addTopic("t", 1);
        const GatedCluster cluster = memory->connect(ActivityLog(scratchPath("activity.jsonl"))).cluster;
        const auto preview = [&](const QByteArray& required) {
            const QByteArray schema = "{'type': 'object', 'required': [" + required +
                                      "], 'properties': {'sku': {'type': 'string', 'pattern': '^[A-Z]{3}$'}, 'p': "
                                      "{'type': 'number', 'exclusiveMinimum': 0, 'exclusiveMaximum': 1}}}";
            const ImportRequest request{
                .topic = "t",
                .partitioner = must(findPartitioner("java")),
                .formats = {
                    .value = {Format::JsonSchema, scratchFile("p.json", QByteArray(schema).replace('\'', '"'))}}};
            return previewSampleData(cluster, request, {"", schemaTemplateMark, 3}, {});
        };
        QVERIFY(must(preview("'p'")).preview[0].value->starts_with("{\"p\":0."));
        VERIFY_HAS(preview("'sku'").error().text(), "drafted from the schema: {\"sku\":\"\"");

        const ImportRequest plain{.topic = "t", .partitioner = must(findPartitioner("java"))};
        VERIFY_HAS(must(previewSampleData(cluster, plain, {"", "{\"a\":{{uuid}}}", 3}, {})).notes.join(' '),
                   "not valid JSON");
        VERIFY_HAS(must(previewSampleData(cluster, plain, {"user-{n}", "v", 3}, {})).notes.join(' '),
                   "{n} is sent as it is");
        QVERIFY(must(previewSampleData(cluster, plain, {"user-{{counter}}", "v", 3}, {})).notes.isEmpty());
        VERIFY_HAS(must(previewSampleData(cluster, plain, {"", "{{key}}", 3}, {})).notes.join(' '), "have no key");
        VERIFY_HAS(previewSampleData(cluster, plain, {"{{key}}", "v", 3}, {}).error().text(), "not in the key's");
    }

    void aCountIsSentAndAFailureEndsIt()
    {
        const auto memory = std::make_shared<MemoryCluster>();
        memory->addTopic("t", 3);
        const GatedCluster cluster = memory->connect(ActivityLog(scratchPath("activity.jsonl"))).cluster;
        const ImportRequest request{.topic = "t", .partitioner = must(findPartitioner("java"))};
        const auto send = [&](const SampleData& data) {
            return sendSampleData(cluster, request, data, [](const ImportStatus&) {}, {});
        };
        QVERIFY(must(previewSampleData(cluster, request, {"k", "v", 50}, {})).preview.size() == 20);
        QVERIFY(must(send({"order-42", "{{counter}}", 50})).complete());
        QCOMPARE(memory->endOf({"t", 0}), 50);
        VERIFY_HAS(send({"", schemaTemplateMark, 5}).error().text(), "No schema was found");

        memory->inject(MemoryCluster::Call::Send,
                       [](const std::stop_token&) { return fail(ErrorKind::NotAuthorized, "Refused."); });
        const ImportStatus refused = must(send({"", "v", 1'000'000}));
        QVERIFY(!refused.complete() && refused.sent < 1'000'000);
    }
};

QTEST_GUILESS_MAIN(SampleDataTest)
#include "sample_data_test.moc"
