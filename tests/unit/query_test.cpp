#include "models/query/examples.h"
#include "models/query/result_text.h"
#include "models/tables/query_series.h"
#include "tests/support/programs.h"
#include "tests/support/record_cluster.h"
#include "tests/support/registry.h"

using namespace topicscope;
using namespace topicscope::test;

namespace {

using namespace std::string_literals;

struct Answer {
    QStringList columns;
    /// With | between the cells.
    QStringList rows;
    Result<QueryStatus> status;
};

Answer ask(Cluster& cluster, const QueryRequest& request, const std::stop_token& stop = {})
{
    Answer answer;
    const auto keep = [&](const SqlRow& row) {
        QStringList cells;
        for (const SqlValue& value : row) {
            cells.append(value.index() == 0 ? "NULL" : toText(plainText(value)));
        }
        answer.rows.append(cells.join('|'));
        return Result<bool>(true);
    };
    answer.status = runQuery(cluster, request, {[&](const QStringList& names) { answer.columns = names; }, keep}, stop);
    return answer;
}

std::string jsonOf(const char* singleQuoted)
{
    return quoted(singleQuoted).toStdString();
}

} // namespace

class QueryTest : public QObject {
    Q_OBJECT

    RecordCluster m_cluster;

    QString rowsOf(const QString& sql)
    {
        const Answer answer = ask(m_cluster, {sql});
        return answer.status ? answer.rows.join(' ') : answer.status.error().oneLine();
    }

    std::int64_t recordsReadBy(const QString& sql)
    {
        const std::int64_t before = m_cluster.recordsRead();
        must(ask(m_cluster, {sql}).status);
        return m_cluster.recordsRead() - before;
    }

private slots:
    void initTestCase()
    {
        // Order N has the key N and the time 1000 + N. All but every tenth are paid, 5 ms later.
        std::vector<Draft> orders;
        std::vector<Draft> payments;
        for (int id = 0; id < 4000; ++id) {
            const std::string number = std::to_string(id);
            orders.push_back(
                {number,
                 jsonOf("{'id':") + number + jsonOf(id % 4 == 0 ? ",'status':'open'}" : ",'status':'paid'}"),
                 {},
                 1000 + id,
                 id % 4});
            if (id % 10 != 0) {
                payments.push_back({number, jsonOf("{'order':") + number + '}', {}, 1005 + id, id % 2});
            }
        }
        m_cluster.fill("orders", 4, orders);
        m_cluster.fill("payments", 2, payments);
        m_cluster.fill("odd.ones-v1", 1,
                       {{"a",
                         jsonOf("{'n':9223372036854775807,'big':23958446825181076828,'f':1.5,'t':true,'z':null,"
                                "'a.b':1,'o':{ 'k' : [1, {'x':'\\u00fc'}] }}"),
                         {{"trace.id", "t-1"}, {"none", std::nullopt}, {"raw", "\xff"}}},
                        {"b", std::nullopt},
                        {std::nullopt, "not JSON"},
                        {"\0\1"s, jsonOf("{'n':1,")}});
    }

    void valuesKeepTheirTypesAndDigits()
    {
        QCOMPARE(rowsOf("select value->>'n', value->>'big', value->>'f', value->>'t', value->>'z', value->>'a.b', "
                        "value->>'o', value->>'o.k[1].x', json_extract(value, '$.o.k[#-2]'), value->'o'->'k'->>0, "
                        "headers->>'trace.id', headers->>'raw' from odd.ones-v1 where offset = 0"),
                 toText(jsonOf("9223372036854775807|23958446825181076828|1.5|1|NULL|1|{'k':[1,{'x':'\\u00fc'}]}|ü|1|1|"
                               "t-1|{'$bytes':'/w=='}")));
        const Answer answer = ask(m_cluster, {"select typeof(key), typeof(value), value ->> 'n' from \"odd.ones-v1\""});
        QCOMPARE(answer.rows,
                 (QStringList{"text|text|9223372036854775807", "text|null|NULL", "null|text|NULL", "blob|text|NULL"}));
        QCOMPARE(answer.columns.last(), "value ->> 'n'");
        QCOMPARE(answer.status->summary(), "Not fully decoded: 4 rows from 4 records.");
        VERIFY_HAS(answer.status->details().join('\n'), "no JSON object was found in 2 values");
        VERIFY_HAS(answer.status->details().join('\n'), "partition 0, offset 2");
        QCOMPARE(ask(m_cluster, {"select *, key from orders limit 0"}).columns.join(' '),
                 "partition offset timestamp key value headers key:2");
    }

    void aNameMeansWhatSqlSaysItMeans()
    {
        // The inner value is json_each's, though the topic further out has one too.
        QCOMPARE(rowsOf("select (select max(value ->> 'x') from json_each(t.value -> 'o.k')) from odd.ones-v1 t"),
                 "ü NULL NULL NULL");
        QCOMPARE(rowsOf("with o as (select * from orders) select value ->> 'status', count(*) from o group by 1"),
                 "open|1000 paid|3000");
        QCOMPARE(rowsOf("with orders as (select '{\"id\":7}' as value) select value ->> 'id' from orders"), "7");
        QCOMPARE(rowsOf("\ufeff-- pasted\rselect\u00a0count(*)\r\nfrom\u00a0orders"), "4000");
        QCOMPARE(rowsOf("select 'value ->> ''id''' /* ; */ from ORDERS limit 1; -- done"), "value ->> 'id'");
        QCOMPARE(
            rowsOf(
                "select count(*) from orders where key regexp '^39.$' or value ->> 'status' = 'OPEN' collate nocase"),
            "1008");
    }

    void aPickedFieldComparesAsTheExpressionDoes()
    {
        std::vector<Draft> drafts;
        for (const std::string key : {"7", "007", "x", "1.1"}) {
            for (const char* field : {"7", "'7'", "'007'", "1.1", "'1.10'", "'x'", "null"}) {
                drafts.push_back({key, jsonOf("{'f':") + jsonOf(field) + '}'});
            }
        }
        m_cluster.fill("mixed", 1, drafts);
        for (const QString condition : {"A = '007'",
                                        "A = 7",
                                        "A = '1.10'",
                                        "A in ('7', 1.1)",
                                        "A > '5'",
                                        "A = B",
                                        "B = A",
                                        "A < B",
                                        "A = b.key",
                                        "b.key = A",
                                        "B = a.key",
                                        "(A) = b.key",
                                        "b.key is not A",
                                        "A is distinct from b.key",
                                        "b.key < A",
                                        "A between b.key and 'y'",
                                        "B = a.offset",
                                        "B > a.offset",
                                        "B between A and 9",
                                        "b.key = a.offset",
                                        "cast(A as text) = B",
                                        "A = cast(B as text)",
                                        "a.key in (select value ->> 'f' from mixed where offset < 1)"}) {
            // In parentheses, the value's field is not turned into a column.
            const auto countWith = [&](const QString& field) {
                return rowsOf("select count(*) from mixed a cross join mixed b where " +
                              QString(condition).replace("A", field.arg('a')).replace("B", field.arg('b')));
            };
            QCOMPARE(condition + countWith("%1.value ->> 'f'"), condition + countWith("(%1.value) ->> 'f'"));
        }
        // A second column keeps the groups from being tallied.
        for (const QString rest : {"group by 1", "group by value ->> 'f' order by 1 desc",
                                   "a join payments p on 1 where p.offset = 0 group by 1"}) {
            const QString sql =
                "select " + QString(rest.startsWith('a') ? "a." : "") + "value ->> 'f', count(%1) from mixed " + rest;
            QCOMPARE(rowsOf(sql.arg('*')), rowsOf(sql.arg(rest.startsWith('a') ? "a.partition" : "partition")));
        }
        QCOMPARE(rowsOf("select value ->> 'f', count(*) from mixed group by 1"),
                 "NULL|4 1.1|4 7|4 007|4 1.10|4 7|4 x|4");
        QCOMPARE(rowsOf("select count(*) from mixed where value ->> 'f' = '007'"), "4");
        QVERIFY(ask(m_cluster, {"select value ->> 'n' from (select * from odd.ones-v1)"}).status->partlyDecoded());
    }

    void joinsReadEachTopicOnce_data()
    {
        QTest::addColumn<QString>("sql");
        for (const char* sql :
             {"select count(*) from orders o left join payments p on p.key = o.key where p.offset is null",
              "select count(*) from orders o left join payments p on p.value->>'order' = o.value->>'id' where p.key is "
              "null",
              "select count(*) from orders o left join payments p on p.value->>'order' = o.key where p.key is null",
              "select count(*) from payments p right join orders o on o.key = cast(p.value->>'order' as text) where "
              "p.key is null",
              "select count(*) from orders o where not exists (select 1 from payments where key = o.key)",
              "select count(*) from orders where key not in (select value->>'order' from payments)",
              "select 4000 - count(*) from orders o, payments p where p.timestamp between o.timestamp + 5 and "
              "o.timestamp + 5",
              "with o as (select value->>'id' as id from orders), p as (select value->>'order' as id from payments) "
              "select count(*) from o left join p using (id) where p.id is null",
              "select (select count(*) from orders a join orders b on a.key = b.key) - (select count(*) from "
              "payments)"}) {
            QTest::newRow(sql) << sql;
        }
    }

    void joinsReadEachTopicOnce()
    {
        QFETCH(QString, sql);
        const std::int64_t before = m_cluster.recordsRead();
        const Answer answer = ask(m_cluster, {sql});
        VERIFY_OK(answer.status);
        QCOMPARE(answer.rows, QStringList{"400"});
        QCOMPARE(m_cluster.recordsRead() - before, 7600);
        QCOMPARE(answer.status->details(), QStringList());
    }

    void joinsThroughSubqueriesAndOnRangesUseAnIndex()
    {
        // Comparing every pair of these would take billions of steps, which the sink does not wait for.
        std::vector<Draft> drafts;
        drafts.reserve(60'000);
        for (int id = 0; id < 60'000; ++id) {
            drafts.push_back({std::to_string(id / 2), jsonOf("{'id':") + std::to_string(id) + '}'});
        }
        m_cluster.fill("many", 1, drafts);
        for (const auto& [sql, expected] :
             {std::pair{"with p as (select * from many) select count(p.key) from many o left join p on p.value->>'id' "
                        "= o.value->>'id'",
                        "60000"},
              {"with l as (select key, value, row_number() over (partition by key order by offset desc) rn from many) "
               "select count(l.key) from many o left join l on l.value->>'id' = o.value->>'id' and rn = 1",
               "30000"},
              {"select count(*) from many o join many p on p.value->>'id' between o.value->>'id' and (o.value->>'id') "
               "+ 1",
               "119999"}}) {
            const std::stop_source stop;
            QString count;
            const QuerySink sink{
                [](const QStringList&) {},
                [&](const SqlRow& row) { return !(count = toText(plainText(row[0]))).isEmpty(); },
                [&](const QueryStatus& status) { std::ignore = !status.notes.isEmpty() && stop.request_stop(); }};
            must(runQuery(m_cluster, {sql}, sink, stop.get_token()));
            QCOMPARE(count, expected);
        }
        QCOMPARE(ask(m_cluster, {"select * from (select * from many) m where m.value ->> 'id' = 3"})
                     .rows.value(0)
                     .count('|'),
                 5);
    }

    void likelySlipsGetAHint()
    {
        for (const QString condition :
             {"o.key between 100 and 200", "'a' || value ->> 'id'", "value -> 'status' = 'paid'",
              "value ->> 'ok' = 'true'", "strftime('%H', timestamp)"}) {
            QCOMPARE(ask(m_cluster, {"select 1 from orders o where " + condition + " limit 0"}).status->notes.size(),
                     1);
        }
    }

    void aJoinThatCannotMatchSaysWhy()
    {
        const Answer answer = ask(m_cluster, {"with o as (select key as id from orders) select count(p.key) from o "
                                              "left join payments p on p.value->>'order' = o.id"});
        VERIFY_HAS(answer.status->details().join(' '), "compares numbers with text in the field 'order'");
    }

    void conditionsNarrowTheRead_data()
    {
        QTest::addColumn<QString>("condition");
        QTest::addColumn<int>("mostRead");
        for (const auto& [condition, mostRead] : {std::pair{"partition = 2", 1000},
                                                  {"partition in (0, 3, 9)", 2000},
                                                  {"partition = 1 or partition = 2", 2000},
                                                  {"partition = 7", 0},
                                                  {"partition > 1 and offset between 10 and 19", 20},
                                                  {"offset < 2.5", 12},
                                                  {"offset = '7'", 4},
                                                  {"offset > 5 and offset < 3", 0},
                                                  {"offset < 3 or offset > 995", 4000},
                                                  {"offset >= 9223372036854775807 or offset = null", 4000},
                                                  {"timestamp >= 4000 + 900", 100},
                                                  {"timestamp > millis('1970-01-01T00:00:04.9Z')", 99},
                                                  {"timestamp >= ago('1 h')", 0}}) {
            QTest::newRow(condition) << condition << mostRead;
        }
    }

    void conditionsNarrowTheRead()
    {
        QFETCH(QString, condition);
        QFETCH(int, mostRead);
        const QString sql = "select count(*), sum(key) from orders where ";
        // A condition inside a function's call cannot narrow anything.
        QCOMPARE(rowsOf(sql + condition), rowsOf(sql + "coalesce(" + condition + ", 0)"));
        QVERIFY(recordsReadBy(sql + condition) <= mostRead);
    }

    void aLimitOrALatestTimeEndsTheRead()
    {
        m_cluster.fill("long", 1, std::vector<Draft>(60'000, {.value = std::string(500, 'x')}));
        QVERIFY(recordsReadBy("select value from long limit 3") < 20'000);
        QCOMPARE(ask(m_cluster, {"select value from long limit 3"}).status->summary().section(". ", 1),
                 "The query did not need the remaining records.");
        const QString early = "select count(*) from long where timestamp < 10";
        QCOMPARE(ask(m_cluster, {early}).status->summary(),
                 "Read to the end of the time range: 1 row from 10 records.");
        QCOMPARE(ask(m_cluster, {.sql = early, .scanToEnd = true}).status->summary(),
                 "Complete for the chosen range: 1 row from 10 records.");
        QCOMPARE(
            recordsReadBy("select * from orders o join payments p using (key) where o.partition = 1 and p.offset < 5"),
            1010);
    }

    void aQueryCanOnlyRead()
    {
        const QString path = scratchPath("written.db");
        for (const QString& sql :
             QStringList{"attach '" + path + "' as other", "vacuum into '" + path + "'", "pragma temp_store = 2",
                         "select 1; attach '" + path + "' as other", "create table t (a)", "delete from orders",
                         "with gone as (select 1) delete from orders", "select load_extension('" + path + "')",
                         "select * from pragma_database_list", "select * from dbstat",
                         "select fts3_tokenizer('simple')", "select writefile('" + path + "', 'x')"}) {
            QVERIFY2(!ask(m_cluster, {sql}).status, qPrintable(sql));
        }
        QVERIFY(!QFile::exists(path));
    }

    void mistakesAreNamed()
    {
        VERIFY_HAS(rowsOf("select * from ordres"), "There is no topic 'ordres'.");
        VERIFY_HAS(rowsOf("select *\nfrom orders where key = \"paid\""), "in line 2");
        VERIFY_HAS(rowsOf("select * from orders where timestamp > '2025-03-31'"), "millis('2025-03-31')");
        VERIFY_HAS(rowsOf("select * from orders where timestamp > ago('soon')"), "'soon' is not a duration");
        VERIFY_HAS(rowsOf("select value ->> '$.a[*]' from orders"), "json_each");
        VERIFY_HAS(rowsOf(" -- nothing"), "empty");
        VERIFY_HAS(rowsOf("select '" + QString(limits::sqlLength, 'x') + "'"), "limit");
    }

    void memorySpillsOrIsRefused()
    {
        std::vector<Draft> large;
        large.reserve(600);
        for (int i = 0; i < 600; ++i) {
            large.push_back({.value = std::string(50'000, 'x') + std::to_string(i % 300)});
        }
        m_cluster.fill("large", 1, large);
        QCOMPARE(rowsOf("select count(*), min(n), max(n) from (select count(*) n from large group by value)"),
                 "300|2|2");
        const QString numbers = "with recursive n(i) as (select 1 union all select i + 1 from n where i < 3000) ";
        QCOMPARE(
            rowsOf(numbers + "select count(*) from (select zeroblob(100000) || i as b from n order by b limit 1e9)"),
            "3000");
        VERIFY_HAS(rowsOf(numbers + "select group_concat(hex(zeroblob(100000))) from n"), "limit");
    }

    void aStopOrALostPartitionIsIncomplete()
    {
        const std::stop_source stop;
        const QuerySink sink{[](const QStringList&) {}, [](const SqlRow&) { return true; },
                             [&](const QueryStatus&) { stop.request_stop(); }};
        const QString endless =
            "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n";
        QVERIFY(
            must(runQuery(m_cluster, {endless}, sink, stop.get_token())).summary().startsWith("Incomplete: stopped"));

        m_cluster.inject(MemoryCluster::Call::Read,
                         [](const std::stop_token&) { return fail(ErrorKind::Other, "Gone."); });
        const Answer answer = ask(m_cluster, {"select count(*) from payments"});
        m_cluster.inject(MemoryCluster::Call::Read, {});
        QVERIFY(!answer.status->complete());
        VERIFY_HAS(answer.status->details().join(' '), "payments, partition 1: Gone.");
    }

    void maskedFieldsCanBeCountedButNotRead()
    {
        const Answer answer =
            ask(m_cluster, {.sql = "select value ->> 'status', count(*), max(value) from orders group by 1 order by 2",
                            .masks = must(Masks::parse({"status"}))});
        QCOMPARE(answer.rows.size(), 2);
        QCOMPARE(answer.rows.front().section('|', 1, 1), "1000");
        QVERIFY(!answer.rows.join(' ').contains(QRegularExpression("open|paid")));
    }

    void theExamplesRun()
    {
        const auto examples = queryExamples();
        QCOMPARE(rowsOf(examples[0].sql), "paid|3000 open|1000");
        QCOMPARE(rowsOf(examples[1].sql), "");
        QCOMPARE(ask(m_cluster, {examples[2].sql}).rows.size(), 400);
        QCOMPARE(rowsOf(examples[3].sql).section('|', 1), "5|5");
        QCOMPARE(rowsOf(examples[4].sql), "");
        QCOMPARE(rowsOf(countingQuery("odd.ones-v1", RecordField("$[\"a.b\"]"))), "NULL|3 1|1");
    }

    void rowsAreWrittenAndCharted()
    {
        const SqlRow row{{}, INT64_MIN, 0.1, "=1+\"a\""s, ""s, SqlBlob{"\xff"}};
        std::string text;
        for (const auto layout : {ResultLines::Layout::JsonLines, ResultLines::Layout::Csv}) {
            ResultLines(layout, {"a", "b", "c", "d", "e", "f"}).append(text, row);
        }
        QCOMPARE(text,
                 jsonOf("{'a':null,'b':-9223372036854775808,'c':0.1,'d':'=1+\\'a\\'','e':'','f':{'$bytes':'/w=='}}\n") +
                     ",-9223372036854775808,0.1,\"'=1+\"\"a\"\"\",\"\",ff\n");
        const QuerySeries chart = QuerySeries::of(
            {"day", "status", "n"}, {{"Mon"s, "open"s, 1.0}, {"Mon"s, "paid"s, 2.0}, {"Tue"s, "open"s, 3.0}}, 10);
        QCOMPARE(chart.labels, (QStringList{"Mon", "Tue"}));
        QCOMPARE(chart.series.at(0).values, (QList<double>{1, 3}));
        QVERIFY(std::isnan(chart.series.at(1).values[1]));
    }
};

QTEST_GUILESS_MAIN(QueryTest)
#include "query_test.moc"
