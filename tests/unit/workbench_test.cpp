#include "models/messages/record_changes.h"
#include "models/tables/record_table.h"
#include "models/workspace/workbench.h"
#include "tests/support/record_cluster.h"
#include "tests/support/records.h"
#include "tests/support/registry.h"

#include <QAbstractItemModelTester>

using namespace topicscope;
using namespace topicscope::test;

namespace {

using namespace std::string_literals;

const Codecs automatic = must(Codecs::open({}));

RecordTable::Row rowOf(const QByteArray& singleQuoted, const std::vector<Header>& headers = {},
                       const std::string& key = "k")
{
    return std::make_shared<const Record>(Record{"t", 0, 0, 0, key, quoted(singleQuoted).toStdString(), headers});
}

QString shownValue(const QStringList& rules, const RecordTable::Row& record)
{
    return toText(*must(Masks::parse(rules)).apply(record, automatic).record->value)
        .remove(QRegularExpression("(?<=•••)[0-9a-f]{6}"))
        .remove('"');
}

} // namespace

class WorkbenchTest : public QObject {
    Q_OBJECT

private slots:
    void fieldSearchesCombine()
    {
        const std::string value = quoted("{'a':1,'s':'f(x)','z':null,'list':[1,2],'p(q)':3}").toStdString();
        for (const auto& [text, expected] : {std::pair{"$.a == 2 || $.a == 1", true},
                                             {"$.a == 1 || $.a == 2 && $.s == no", true},
                                             {"($.a == 1 || $.a == 2) && $.s == no", false},
                                             {"!($.a==1)", false},
                                             {"! $.missing == 1", true},
                                             {"not ($.missing) and ($.s == f(x) or $.a > 5)", true},
                                             {"$.p(q) == 3 && $.s == f(x)", true},
                                             {"$.a in (3, 1)", true},
                                             {"$.s in ['a', \"f(x)\"]", true},
                                             {"$.list[*] in (2)", true},
                                             {"$.a not in (1, 2)", false},
                                             {"$.missing not in (1)", false},
                                             {"$.z exists && exists($.a)", true},
                                             {"$.missing not exists && !exists($.gone)", true}}) {
            QVERIFY2(must(JsonFilter::parse(text)).matches(value) == expected, text);
        }
        for (const QString& text :
             QStringList{"($.a == 1", "$.a in ()", "$.a in (1", "$.a == 1 ||", "$.a | $.b", "!", QString(9000, '(')}) {
            QVERIFY2(!JsonFilter::parse(text), qPrintable(text));
        }
        QCOMPARE(JsonFilter::allOf({"$.a || $.b", "$.c && $.d"}), "($.a || $.b) && $.c && $.d");
    }

    void matchesAreMarked()
    {
        QCOMPARE(MatchMarks({.text = "ä.", .ignoreCase = true}).in("🔥Ä. äx ä."), (QList<TextSpan>{{2, 2}, {8, 2}}));
        QCOMPARE(MatchMarks({.regex = "x*"}).in("axxb"), (QList<TextSpan>{{1, 2}}));
        QCOMPARE(MatchMarks({.where = "$.n > 1"}).in(quoted("{'m':1,'n':22}")), (QList<TextSpan>{{7, 6}}));
        QCOMPARE(MatchMarks({.regex = wholeWordPattern("4.2")}).in("14.2 4x2 4.2"), (QList<TextSpan>{{9, 3}}));
    }

    void fieldsBecomeColumnsThatSortAndMask()
    {
        RecordTable table;
        const QAbstractItemModelTester tester(&table);
        table.addCodecs({{"t", automatic}});
        table.append({rowOf("{'n':100,'email':'a@b'}", {{"tries", "\0\0\0\7"s}}), rowOf("{'n':23958446825181076828}"),
                      rowOf("{'n':20}"), rowOf("text")});
        for (const char* id : {"$.n", "header:tries", "$.email"}) {
            table.addField(RecordField(id));
        }
        const auto column = [&](int field, int role = Qt::DisplayRole) {
            QStringList texts;
            for (int row = 0; row < table.rowCount(); ++row) {
                texts.append(table.index(row, RecordTable::ValueSection + field).data(role).toString());
            }
            return texts.join(' ');
        };
        QCOMPARE(column(1), "7 – – –");
        table.sort(RecordTable::ValueSection, Qt::AscendingOrder);
        AWAIT_EQUAL(column(0), "– 20 100 23958446825181076828");
        table.removeField(RecordField("header:tries"));
        QCOMPARE(column(1), "– – a@b –");
        table.setMasks(must(Masks::parse({"Email"})));
        for (const int role : std::initializer_list<int>{Qt::DisplayRole, Qt::ToolTipRole, FullTextRole}) {
            QVERIFY(column(1, role).contains("•••"));
            QVERIFY(!(column(1, role) + column(2, role)).contains("a@b"));
        }
        QCOMPARE(fieldsOf({rowOf("{'a':[{'b c':1}]}", {{"h", ""}})}, table.codecs(), {}).join(' '),
                 "$.a $.a[*] $.a[*][\"b c\"] header:h");
    }

    void masksHideWhatMayHoldTheField()
    {
        QCOMPARE(shownValue({"$.cards[*].number"}, rowOf("{'cards':[{'number':1},{'number':null}],'number':2}")),
                 "{cards:[{number:•••},{number:null}],number:2}");
        QCOMPARE(shownValue({"email"}, rowOf("{'to':{'EMAIL':{'a':1}},'body':'{\\'email\\':1}','n':1}")),
                 "{to:{EMAIL:•••},body:•••,n:1}");
        QCOMPARE(shownValue({"$.email"}, rowOf("{'email':'a@b'")), "•••");
        QCOMPARE(shownValue({"email"}, rowOf("\xff\x06"
                                             "a@b")),
                 "•••");
        QCOMPARE(shownValue({"card"}, rowOf("{'card':'•••• 4242','body':'{\\'card\\' : 1}'}")), "{card:•••,body:•••}");
        QVERIFY(
            must(Masks::parse({"email"})).replacement(Part::Value, {.value = "\x0a\x01x"}, Codec(Format::RawProtobuf)));
        QCOMPARE(shownValue({"email"}, rowOf("plain text")), "plain text");
        const auto shown = must(Masks::parse({"key", "header:Token"}))
                               .apply(rowOf("1", {{"token", "secret"}, {"other", "x"}}), automatic)
                               .record;
        QVERIFY(shown->key->starts_with(maskMark) && shown->headers[0].value->starts_with(maskMark) &&
                shown->headers[1].value == "x");
        QVERIFY(!Masks::parse({"$.a["}));
    }

    void twoRecordsAreComparedByField()
    {
        QStringList lines;
        for (const FieldChange& change :
             must(compareRecords({rowOf("{'a':1,'b':[1,2],'c':'x'}", {{"h", "1"}}), automatic},
                                 {rowOf("{'c':'x', 'b':[1],'a':'1','d':{}}", {{"h", "1"}, {"h", "2"}}), automatic}))) {
            if (change.kind() != FieldChange::Kind::Same) {
                lines.append(change.field + ' ' + change.before.value_or("-") + ' ' + change.after.value_or("-"));
            }
        }
        QCOMPARE(lines, (QStringList{"$.a 1 \"1\"", "$.d - {}", "header:h (2) - 2", "$.b[1] 2 -"}));
    }

    void aSearchTestsOnlyTheLatestValueOfEachKey()
    {
        RecordCluster cluster;
        cluster.fill("state", 2,
                     {{"a", "open", {}, 50},
                      {"b", "open"},
                      {"a", "paid", {}, 40},
                      {"c", "open"},
                      {"c", std::nullopt},
                      {std::nullopt, "open"},
                      {"d", "open", {}, 90, 1},
                      {"d", "paid", {}, 80, 0}});
        const Found all = scanAll(cluster, {.topics = {"state"}, .latestOfEachKey = true});
        QCOMPARE(all.values(), (QStringList{"(null)", "open", "open", "paid"}));
        QCOMPARE(all.status.notes.size(), 3);
        const Found open = scanAll(cluster, {.topics = {"state"}, .query = {.text = "open"}, .latestOfEachKey = true});
        QCOMPARE(open.status.summary(),
                 "Complete: 2 matches in the latest values of 4 keys in 8 records, from start to end.");
    }

    void settingsOfVersion1OpenAndBadOnesAreLeftAlone()
    {
        const QString path = scratchFile("workbench.json", contentOf(SOURCE_DIR "/tests/samples/workbench-v1.json"));
        Workbench first(path);
        Workbench second(path);
        QCOMPARE(first.settings().columns["orders"], (QStringList{"$.status", "header:trace-id"}));
        QCOMPARE(first.masks().rules().size(), 3);
        QVERIFY(first.settings().recent.at(0) == (KeptSearch{"text", "Order-7", true}));
        VERIFY_OK(
            first.change([](WorkbenchSettings& settings) { return settings.save({"text", "x", false, "Size"}); }));
        VERIFY_OK(second.change([](WorkbenchSettings& settings) {
            for (int i = 0; i < 30; ++i) {
                settings.remember({"sql", QString::number(i)});
            }
            return Result<>();
        }));
        const WorkbenchSettings both = must(WorkbenchSettings::read(path));
        QVERIFY(both.saved.size() == 3 && both.recent.size() == limits::recentSearches + 1);
        for (const QByteArray& content : {QByteArray("{"), quoted("{'format':'topicscope-workbench','version':2}"),
                                          quoted("{'format':'topicscope-workbench','version':1,'masks':'email'}")}) {
            const QString damaged = scratchFile("damaged.json", content);
            Workbench workbench(damaged);
            QVERIFY(workbench.problem() && !workbench.change([](WorkbenchSettings&) { return Result<>(); }));
            QCOMPARE(contentOf(damaged), content);
        }
    }
};

QTEST_GUILESS_MAIN(WorkbenchTest)
#include "workbench_test.moc"
