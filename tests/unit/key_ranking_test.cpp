#include "models/diagnosis/diagnosis.h"
#include "models/lab/analysis.h"
#include "models/lab/key_ranking.h"
#include "models/lab/key_snippets.h"
#include "models/lab/scenario_file.h"
#include "models/tables/lab_tables.h"
#include "tests/support/programs.h"

#include <random>

using namespace topicscope;
using namespace topicscope::test;
using namespace std::chrono_literals;

namespace {

/// Turns single quotes into double ones, since moc misreads raw strings.
std::string json(std::string text)
{
    std::ranges::replace(text, '\'', '"');
    return text;
}

Scenario scenarioOf(const std::vector<Record>& records)
{
    Scenario scenario{.workload = {.pattern = KeyPattern::Sampled, .sampledTopic = "shop"}, .partitioners = {"java"}};
    const auto contents = std::make_shared<Contents>();
    for (const Record& record : records) {
        scenario.workload.sampled.append(QByteArray::fromStdString(*record.key));
        contents->push_back(std::make_shared<RecordContent>(RecordContent{record.value, record.headers}));
    }
    scenario.workload.contents = contents;
    return scenario;
}

Scenario scenarioOf(std::initializer_list<std::pair<std::string, OwnedBytes>> pairs)
{
    std::vector<Record> records;
    for (const auto& [key, value] : pairs) {
        records.push_back({.key = key, .value = value});
    }
    return scenarioOf(records);
}

/// One tenant has 45% of the records. Each order has five events, and every fourth record has a coupon.
Scenario shopScenario()
{
    std::mt19937 engine(17);
    std::vector<Record> records;
    for (int event = 0; event < 10'000; ++event) {
        const int order = event / 5;
        const QString tenant = order % 20 < 9 ? "acme" : QString("tenant-%1").arg(order % 100);
        const QString value = QString("{'event':'e%1','tenant':'%2','amount':%3,'status':'%4','unit "
                                      "price':%5,'order':{'id':'o%6'},'items':[{},{'sku':'k%7'}]%8}")
                                  .arg(event)
                                  .arg(tenant)
                                  .arg(engine() % 3000)
                                  .arg(engine() % 2 == 0 ? "open" : "paid")
                                  .arg(engine() % 50)
                                  .arg(order)
                                  .arg(event % 3)
                                  .arg(event % 4 == 0 ? QString(",'coupon':'c%1'").arg(event % 400) : "");
        records.push_back({.key = tenant.toStdString(),
                           .value = json(value.toStdString()),
                           .headers = {{"session", "s" + std::to_string(engine() % 900)}}});
    }
    return scenarioOf(records);
}

} // namespace

class KeyRankingTest : public QObject {
    Q_OBJECT

    Scenario m_scenario = shopScenario();
    std::shared_ptr<const KeyRanking> m_ranking = must(KeyRanking::prepare(m_scenario.workload, {}));

    KeyCandidate attempt(const QString& keyBy, int salt = 0)
    {
        return must(m_ranking->attempt(m_scenario, keyBy, salt, {}));
    }

private slots:
    void aFieldThatGroupsRanksFirst()
    {
        QStringList names;
        int salts = 0;
        for (const KeyCandidate& each : m_ranking->rank(m_scenario, {})) {
            names.append(each.choice.name());
            salts += each.choice.salt > 0 ? 1 : 0;
        }
        QCOMPARE(names.front(), "$.order.id");
        QCOMPARE(salts, 1);
        for (const auto& [better, worse] : {std::pair{"$.order.id", "$.event"},
                                            {"$.order.id", "$.amount"},
                                            {"$.event", "key+$.order.id"},
                                            {"header:session", "key+header:session"},
                                            {"$.event", "$.status"},
                                            {"$.event", "$.coupon"}}) {
            QVERIFY2(names.contains(better) && names.indexOf(better) < names.indexOf(worse),
                     qPrintable(names.join(' ')));
        }
        QVERIFY(names.contains("$[\"unit price\"]"));
        QVERIFY(!names.contains("key+$.event"));
    }

    void orderIsCountedInTraffic()
    {
        QCOMPARE(attempt({}).unorderedShare, 0.0);
        QCOMPARE(attempt("$.tenant").loads, attempt({}).loads);
        QCOMPARE(attempt("$.event").unorderedShare, 1.0);
        const KeyCandidate salted = attempt({}, 16);
        QCOMPARE(salted.choice.hotKeys, KeyList{QByteArray("acme")});
        QCOMPARE(salted.unorderedShare, 0.45);
        QVERIFY(salted.skew() < attempt({}).skew() / 2);

        Scenario scripted = m_scenario;
        scripted.script.source = "let n = 0; const partition = (k, v, h, count) => k === 'acme' ? n++ % count : 0;";
        QCOMPARE(orderCell(*must(predict(scripted, "custom", *must(generateKeys(scripted.workload))))).text,
                 "✖ no order for 45.0% of traffic");
    }

    void aRecordWithoutTheFieldKeepsItsKey()
    {
        const KeyCandidate coupon = attempt("coupon");
        QCOMPARE(coupon.choice.keyBy, "$.coupon");
        QCOMPARE(coupon.missingShare, 0.75);
        Workload workload = m_scenario.workload;
        workload.rekey = attempt("key + $.coupon").choice;
        const auto keys = must(generateKeys(workload));
        QCOMPARE(keyText(keys->key(keys->records()[0])), "\"acme:c0\"");
        QCOMPARE(keyText(keys->key(keys->records()[1])), "\"acme\"");
    }

    void theRankingAndTheLabAgree()
    {
        for (const bool byBytes : {false, true}) {
            Scenario scenario = m_scenario;
            scenario.partitions = 7;
            scenario.weighByBytes = byBytes;
            for (const KeyCandidate& each : m_ranking->rank(scenario, {})) {
                scenario.workload.rekey = each.choice;
                const Analysis analysis = must(analyse(scenario));
                const auto& loads = must(analysis.compared.front().prediction)->loads;
                QCOMPARE(Load::of(loads).skew(), each.skew());
                const Load readers = Load::of(must(readerLoad(analysis)).counts);
                QCOMPARE(readers.share(readers.most), each.busiestConsumer);
            }
        }
    }

    void bytesShowWhatRecordsHide()
    {
        Scenario scenario = scenarioOf({{"order-42", std::string(9000, 'x')}, {"b", std::string(991, 'x')}});
        QCOMPARE(Load::of(must(predict(scenario, "java", *must(generateKeys(scenario.workload))))->loads).most, 1.0);
        scenario.weighByBytes = true;
        QCOMPARE(must(predict(scenario, "java", *must(generateKeys(scenario.workload))))->loads[0], 9008);
    }

    void aTypedPathIsReadOrRefused()
    {
        QCOMPARE(attempt("$.items[1].sku").distinctValues, 3);
        QCOMPARE(attempt("$['unit price']").choice.keyBy, "$[\"unit price\"]");
        for (const auto& [path, cause] : {std::pair{"$.absent", "No sampled record has a value at $.absent"},
                                          {"$.order", "an object"},
                                          {"header:Session", "case-sensitive"},
                                          {"$.items[*].sku", "does not name one field"},
                                          {"key+", "does not name one field"},
                                          {"$.a b", "does not name one field"}}) {
            const auto tried = m_ranking->attempt(m_scenario, path, 0, {});
            QVERIFY2(!tried, path);
            VERIFY_HAS(tried.error().text(), cause);
        }
    }

    void oddValuesAreKeptExactOrLeftOut()
    {
        Scenario scenario = scenarioOf({{"a", json("{'n':23958446825181076828,'s':'\\u00e4'}")},
                                        {"b", "\xff\x00"},
                                        {"c", json("{'n':")},
                                        {"d", std::nullopt}});
        const auto ranking = must(KeyRanking::prepare(scenario.workload, {}));
        VERIFY_HAS(ranking->notes().join(' '), "50.0% of the values are not JSON");
        QCOMPARE(must(ranking->attempt(scenario, "$.n", 0, {})).strandedTombstones, 0.25);
        QVERIFY(must(ranking->attempt(scenario, "$.n", 0, {})).inexactNumbers);
        for (const auto& [path, key] : {std::pair{"$.n", "23958446825181076828"}, {"$.s", "ä"}}) {
            scenario.workload.rekey = {path};
            QCOMPARE(must(generateKeys(scenario.workload))->key(0), Key(key));
        }
    }

    void onlyNumbersThatAParserWouldChangeAreWarnedOf()
    {
        const Scenario scenario = scenarioOf({{"a", json("{'id':7,'sum':10}")}, {"b", json("{'id':8,'sum':10.50}")}});
        const auto ranking = must(KeyRanking::prepare(scenario.workload, {}));
        QVERIFY(!must(ranking->attempt(scenario, "$.id", 0, {})).inexactNumbers);
        QVERIFY(must(ranking->attempt(scenario, "$.sum", 0, {})).inexactNumbers);
        VERIFY_HAS(ranking->attempt(scenario, "header:", 0, {}).error().text(), "needs the header's name");
    }

    void fieldsAreJudgedByWholeWordsAndLeftOutAloud()
    {
        std::vector<Record> records;
        for (int number = 0; number < 100; ++number) {
            const QString value = QString("{'candidate':%1,'shipDate':%1,'note':'%2'}")
                                      .arg(number % 7)
                                      .arg(QString(number == 50 ? 300 : 1, 'x'));
            records.push_back({.key = std::to_string(number),
                               .value = json(value.toStdString()),
                               .headers = {{"t", "a"}, {"t", std::nullopt}}});
        }
        const Scenario scenario = scenarioOf(records);
        const auto ranking = must(KeyRanking::prepare(scenario.workload, {}));
        QCOMPARE(must(ranking->attempt(scenario, "candidate", 0, {})).kind, KeyCandidate::Kind::Grouping);
        QCOMPARE(must(ranking->attempt(scenario, "shipDate", 0, {})).kind, KeyCandidate::Kind::Unique);
        VERIFY_HAS(ranking->notes().join(' '), "over 256 bytes: $.note");
        QVERIFY(!ranking->attempt(scenario, "header:t", 0, {}));
    }

    void aRecordThatStandsForSeveralIsNoRepeat()
    {
        SampleBuilder builder("t", 2);
        for (int number = 0; number < 1000; ++number) {
            builder.add("k", number % 2, number);
            builder.sample().records.back().weight = number % 2 == 0 ? 20 : 1;
            builder.sample().records.back().content =
                std::make_shared<RecordContent>(RecordContent{json("{'id':" + std::to_string(number) + '}')});
        }
        Scenario scenario;
        builder.sample().fill(scenario.workload);
        QCOMPARE(must(must(KeyRanking::prepare(scenario.workload, {}))->attempt(scenario, "$.id", 0, {})).kind,
                 KeyCandidate::Kind::Unique);
    }

    void aScriptGetsTheRealRecordsAndTheTopic()
    {
        Scenario scenario = m_scenario;
        scenario.script.source =
            "const partition = (key, value, headers, count, subtask, topic) => topic === 'shop' && headers.session[0] "
            "=== 's' ? hash.positive(hash.murmur2(JSON.parse(value).order.id)) % count : -1;";
        const auto prediction = must(predict(scenario, "custom", *must(generateKeys(scenario.workload))));
        QCOMPARE(Load::of(prediction->counts).skew(), attempt("$.order.id").skew());
    }

    void theJavaScriptSnippetMakesTheSameKeys()
    {
        for (const char* path : {"$.order.id", "key+$.coupon", "header:session", "$['unit price']", "$.items[1].sku"}) {
            Scenario scenario = m_scenario;
            const KeyCandidate candidate = attempt(path);
            scenario.script.source =
                "function partition(key, text, headers, count) { const value = JSON.parse(text);\n" +
                keySnippet(candidate.choice, SnippetLanguage::JavaScript) +
                "return hash.positive(hash.murmur2(key)) % count; }";
            QCOMPARE(Load::of(must(predict(scenario, "custom", *must(generateKeys(scenario.workload))))->counts).skew(),
                     candidate.skew());
        }
        Scenario nested = scenarioOf({{"a", json("{'c':'x'}")}, {"b", json("{'c':{'d':1}}")}, {"e", json("{'c':[]}")}});
        nested.script.source = "function partition(key, text) { const value = JSON.parse(text);\n" +
                               keySnippet({"$.c"}, SnippetLanguage::JavaScript) + "return 'xbe'.indexOf(key); }";
        nested.partitions = 3;
        QCOMPARE(must(predict(nested, "custom", *must(generateKeys(nested.workload))))->counts,
                 (std::vector<std::int64_t>{1, 1, 1}));
        const KeyChoice awkward{"$[\"a/b\"]", 4, {QByteArray("say \"%1\"")}};
        VERIFY_HAS(keySnippet(awkward, SnippetLanguage::Java), "value.at(\"/a~1b\")");
        VERIFY_HAS(keySnippet(awkward, SnippetLanguage::Java), "Set.of(\"say \\\"%1\\\"\")");
    }

    void aSavedScenarioKeepsItsRecords()
    {
        Scenario scenario = m_scenario;
        scenario.workload.rekey = attempt("$.status", 4).choice;
        const QString path = scratchPath("shop.json");
        VERIFY_OK(saveScenario(scenario, path));
        const Scenario opened = must(loadScenario(path));
        QVERIFY(std::ranges::equal(*opened.workload.contents, *scenario.workload.contents,
                                   [](const auto& left, const auto& right) { return *left == *right; }));
        QCOMPARE(must(must(analyse(opened)).compared[0].prediction)->counts,
                 must(must(analyse(scenario)).compared[0].prediction)->counts);
    }
};

QTEST_GUILESS_MAIN(KeyRankingTest)
#include "key_ranking_test.moc"
