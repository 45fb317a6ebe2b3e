#include "models/messages/scan_request.h"
#include "models/messages/text_search.h"
#include "models/tables/record_table.h"
#include "tests/support/programs.h"

#include <QAbstractItemModelTester>
#include <QTest>

#include <random>

using namespace topicscope;
using namespace topicscope::test;

namespace {

const Codecs automatic = must(Codecs::open({}));

bool matches(const Query& query, const RecordView& record, const Codecs& codecs = automatic)
{
    return must(Matcher::compile(query)).test(record, codecs).matches;
}

std::vector<RecordTable::Row> rowsOf(int first, int count, size_t bytes = 1)
{
    std::vector<RecordTable::Row> rows;
    for (int offset = first; offset < first + count; ++offset) {
        rows.push_back(
            std::make_shared<const Record>(Record{"t", 0, offset, 5000 - offset, {}, std::string(bytes, 'v')}));
    }
    return rows;
}

} // namespace

class SearchTest : public QObject {
    Q_OBJECT

private slots:
    void textIsFoundWhereTheStandardLibraryFindsIt()
    {
        std::minstd_rand random(14);
        const auto bytesOf = [&](size_t size) {
            std::vector<char> bytes(size);
            std::ranges::generate(bytes, [&] { return "ab\0\xfc"[random() % 4]; });
            return bytes;
        };
        int found = 0;
        for (int round = 0; round < 50'000; ++round) {
            const auto textBytes = bytesOf(random() % 90);
            const auto needleBytes = bytesOf(1 + random() % 7);
            const std::string_view text(textBytes.begin(), textBytes.end());
            const std::string_view needle(needleBytes.begin(), needleBytes.end());
            const bool there = text.find(needle) != std::string_view::npos;
            QCOMPARE(findBytes(text, needle) == Presence::Found, there);
            found += there ? 1 : 0;
        }
        QVERIFY(found > 10'000 && found < 40'000);
    }

    void anOddByteIsSeenAtAnyPlace()
    {
        for (size_t size = 1; size < 70; ++size) {
            for (const std::string& needle : {std::string("x"), std::string(20, 'x')}) {
                QCOMPARE(findBytes(std::string(size, 'a'), needle), Presence::Absent);
                for (size_t place = 0; place < size; ++place) {
                    std::string text(size, 'a');
                    text[place] = "\\\0\xfc"[(size + place) % 3];
                    QCOMPARE(findBytes(text, needle), Presence::NotAsWritten);
                }
            }
        }
    }

    void jsonFields()
    {
        const RecordView order{
            .value =
                R"({"amount": 100.50, "id": 23958446825181076828, "long": "73314510714175488", "city": "K\u00f6ln", "a b": null, "items": [{"sku": "a"}, {"sku": "b-1"}], "paid": true})"};
        for (const char* condition :
             {"$.amount > 100", "$.amount==1.005e2", "$.id == 23958446825181076828", "$.id > 23958446825181076827",
              "$.long >= 73314510714175488", "$.city = Köln", "$['a b'] == null", R"($.items[*].sku == "b-1")",
              "$.items[0].sku != 'b-1'", "$.items", "$.paid == true && $.city contains öl",
              "$.amount > -5 and $.city < L"}) {
            QVERIFY2(matches({.where = condition}, order), condition);
        }
        for (const char* condition :
             {"$.amount > 100.5", "$.id == 23958446825181076829", "$.long == 73314510714175489", "$.city > 1",
              "$.missing", "$.missing != 1", "$.items[2]", R"($.paid == "true")", "$.paid && $.amount < 0"}) {
            QVERIFY2(!matches({.where = condition}, order), condition);
        }
        for (const char* bad :
             {"amount > 1", "$.a >", "$.a > 1 | $.b", "$.a === 1", "$.a &&", "$.a > 1,5", "$.a == \"x"}) {
            QVERIFY2(!Matcher::compile({.where = bad}), bad);
        }
        QVERIFY(must(Matcher::compile({.where = "$.a"})).test({.value = "plain words"}, automatic).unsearchable);
    }

    void textKeysAndHeaders()
    {
        const std::array headers{HeaderView{"trace", "x=1"}, HeaderView{"n", std::nullopt}};
        const RecordView record{.key = "Order-1", .value = "\xff GRÖSSE", .headers = headers};
        QVERIFY(matches({.text = "der-1"}, record) && matches({.text = "x=1"}, record) &&
                matches({.text = "GRÖ"}, record));
        QVERIFY(!matches({.text = "grö"}, record) && matches({.text = "grö", .ignoreCase = true}, record));
        QVERIFY(matches({.regex = "^Order-\\d$"}, record) && !matches({.text = "Order.1", .ignoreCase = true}, record));
        QVERIFY(matches({.key = "Order-1"}, record) && !matches({.key = "Order"}, record));
        QVERIFY(matches({.key = ""}, {.key = ""}) && !matches({.key = ""}, {}));
        QVERIFY(matches({.header = "trace=x=1"}, record) && matches({.header = "n"}, record) &&
                !matches({.header = "n="}, record));
        QVERIFY(!matches({.text = "Order", .header = "other"}, record));
        VERIFY_HAS(Matcher::compile({.regex = "("}).error().text(), "missing )");
    }

    void searchSeesTheDecodedText()
    {
        const Codecs numbers = must(Codecs::open({{Format::Int32}, {Format::Hex}}));
        const RecordView record{.key = std::string_view("\0\0\1\0", 4), .value = "\xca\xfe"};
        QVERIFY(matches({.key = "256"}, record, numbers) && matches({.text = "ca fe"}, record, numbers));
        QVERIFY(!matches({.key = "256"}, record));
        const RecordView escaped{.value = R"({"city": "M\u00fcnchen", "path": "a\/b"})"};
        QVERIFY(matches({.text = "München"}, escaped) && matches({.regex = "a/b"}, escaped) &&
                !matches({.text = "Mönchen"}, escaped));
        QCOMPARE(previewCell(" a\n", *automatic.key).text, "␣a↵");
        QVERIFY(must(Matcher::compile({.text = "256"})).test({.key = "abc"}, numbers).unsearchable);
    }

    void timesAndPartitions()
    {
        for (const char* text :
             {"2023-11-14 22:13:20", "2023-11-14T23:13:20+01:00", "2023-11-14t22:13:20.000z", "1700000000000"}) {
            QCOMPARE(must(parseTime(text, Qt::UTC)), 1'700'000'000'000);
        }
        for (const char* bad : {"01/02/2024", "2023-02-30", "14:05", "", "-5"}) {
            QVERIFY2(!parseTime(bad, Qt::UTC), bad);
        }
        QCOMPARE(must(parsePartitions("8-10, 3;3")), (QList<int>{3, 8, 9, 10}));
        QVERIFY(!parsePartitions("5-2") && !parsePartitions("0-999999999") && !parsePartitions("x"));
    }

    void tableDropsItsFirstRowsAndSaysSo()
    {
        RecordTable table({.rows = 10, .bytes = 100'000});
        const QAbstractItemModelTester tester(&table);
        table.addCodecs({{"t", automatic}});
        table.append(rowsOf(0, 8));
        QCOMPARE(table.dropNotice(), "");
        table.append(rowsOf(8, 5));
        QCOMPARE(table.rows().front()->offset, 3);
        VERIFY_HAS(table.dropNotice(), "first 3 rows were dropped");
        table.append(rowsOf(13, 3, 40'000));
        QCOMPARE(table.rowCount(), 2);

        const QPersistentModelIndex held = table.index(0, RecordTable::OffsetSection);
        table.sort(RecordTable::TimeSection, Qt::AscendingOrder);
        AWAIT_EQUAL(held.row(), 1);
        QCOMPARE(held.data(), "14");
    }
};

QTEST_GUILESS_MAIN(SearchTest)
#include "search_test.moc"
