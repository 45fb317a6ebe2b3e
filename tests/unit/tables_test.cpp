#include "models/kafka/kafka_dialect.h"
#include "models/pulsar/pulsar_dialect.h"
#include "models/tables/group_tables.h"
#include "models/tables/jumps.h"
#include "models/tables/overview_tables.h"
#include "models/tables/partition_table.h"
#include "models/tables/table_text.h"
#include "models/tables/topic_tables.h"
#include "tests/support/programs.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>

#include <random>

using namespace topicscope;

class TablesTest : public QObject {
    Q_OBJECT

private slots:
    /// The window's settings keep a table's widths and order under its titles, so a new title needs an
    /// entry in formerTitles (widgets/shared/saved_columns.cpp).
    void eachBackEndHasItsOwnColumns()
    {
        const RateHistory history;
        const auto titles = [](const auto& columns) {
            QStringList all;
            for (const auto& column : columns) {
                all.append(column.title);
            }
            return all.join('|');
        };
        const auto tables = [&](const Dialect& dialect) {
            return QStringList{titles(brokerColumns(dialect)),         titles(hotPartitionColumns(dialect)),
                               titles(topicColumns(history, dialect)), titles(partitionColumns(dialect)),
                               titles(groupColumns(true, dialect)),    titles(lagColumns(dialect)),
                               titles(memberColumns(dialect)),         titles(resetColumns(dialect))};
        };
        QCOMPARE(
            tables(kafka::dialect()),
            (QStringList{
                "Id|Address|Rack|Leaders|Replicas|Leader msg/s|Est. bytes/s|Size|Disk free|Full in",
                "Topic|Partition|Leader|msg/s|% of topic",
                "Topic|Partitions|RF|Health|msg/s|Skew|Est. bytes/s|Size|Last write|Cleanup|Retention|Last minute",
                "Partition|Leader|Replicas|ISR|Start|Local start|End|Offset span|msg/s|Share|Est. bytes/s|Size|State",
                "Group|State|Protocol|Members|Topics|Lag|Behind|Consumed/s|Produced/s|Status",
                "Topic|Partition|Committed|End|Lag|Behind|Consumed/s|Produced/s|Member",
                "Member|Client|Host|Lag|Assignment", "Topic|Partition|Before|New|New lag|Read back|Note"}));
        QCOMPARE(
            tables(pulsar::dialect()),
            (QStringList{"Id|Address|Partitions|msg/s|Bytes/s|Storage", "Topic|Partition|Owner|msg/s|% of topic",
                         "Topic|Partitions|Storage|Backlog entries|msg/s|Last minute|Skew|Bytes/s",
                         "Partition|Owner broker|msg/s|Share|Bytes/s|Storage|Backlog entries|State",
                         "Subscription|State|Type|Consumers|Topic|Backlog entries|Behind|Consumed/s|Produced/s|Status",
                         "Partition|Cursor|Backlog entries|Behind|Consumed/s|Produced/s|Consumer",
                         "Consumer|Unacknowledged|Partitions|Key hash ranges",
                         "Partition|Backlog now|New backlog|Read back|Note"}));
    }

    void rowsKeepTheirIdentityThroughAnyChange()
    {
        const RateHistory history;
        RowTable table(topicColumns(history, kafka::dialect()));
        const QAbstractItemModelTester tester(&table);
        const QSignalSpy resets(&table, &QAbstractItemModel::modelReset);
        std::mt19937 random(3);
        for (int round = 0; round < 150; ++round) {
            QList<std::pair<QPersistentModelIndex, QString>> held;
            for (int row = 0; row < table.rowCount(); ++row) {
                held.append({table.index(row, 0), table.row(row).name});
            }
            std::vector<TopicRow> rows;
            QStringList names;
            for (int i = 0; i < 30; ++i) {
                if (round % 25 != 24 && random() % 4 != 0) {
                    names.append(QString("topic-%1").arg(i));
                    rows.push_back({.name = names.back(), .partitions = static_cast<int>(random() % 50)});
                }
            }
            const bool ascending = random() % 2 == 0;
            table.setRows(rows);
            table.sort(1, ascending ? Qt::AscendingOrder : Qt::DescendingOrder);

            QCOMPARE(table.rowCount(), names.size());
            for (int row = 1; row < table.rowCount(); ++row) {
                const int step = table.row(row).partitions - table.row(row - 1).partitions;
                QVERIFY(ascending ? step >= 0 : step <= 0);
            }
            for (const auto& [index, name] : held) {
                QCOMPARE(index.data().toString(), names.contains(name) ? name : QString());
            }
        }
        QCOMPARE(resets.count(), 0);
    }

    void filterIsLiteralAndHidesInternalTopics()
    {
        const RateHistory history;
        RowTable table(topicColumns(history, kafka::dialect()));
        table.setRows({{.name = "Orders.eu"}, {.name = "ordersXeu"}, {.name = "__orders.eu", .internal = true}});
        table.setFilter(topicFilter(false));
        table.setSearch(" orders.eu");
        QCOMPARE(table.rowCount(), 1);
        table.setFilter(topicFilter(true));
        QCOMPARE(table.rowCount(), 2);
    }

    void searchTakesEveryWordAndNoFigure()
    {
        const RateHistory history;
        RowTable table(topicColumns(history, kafka::dialect()));
        table.setRows({{.name = "orders", .partitions = 12, .health = Health::Offline},
                       {.name = "orders-12"},
                       {.name = "persistent://public/default/carts", .health = Health::Offline}});
        for (const auto& [text, rows] :
             {std::pair{"12", 1}, {"offline", 2}, {"OFFLINE  ord", 1}, {"public", 0}, {"public/", 1}}) {
            table.setSearch(text);
            QCOMPARE(table.rowCount(), rows);
        }
    }

    void exportsHavePlainNumbersAndNoFormulas()
    {
        const RateHistory history;
        RowTable table(topicColumns(history, pulsar::dialect()));
        table.setRows({{.name = "=cmd", .partitions = 2000},
                       {.name = "007", .partitions = 1, .load = Load::of(std::array{2.5})}});
        QCOMPARE(tableCsv(table).replace('"', '|'),
                 "|Topic|,|Partitions|,|Storage|,|Backlog entries|,|msg/s|,|Skew|,|Bytes/"
                 "s|\n|'=cmd|,2000,,,,,\n|007|,1,,,2.5,|1.00×|,\n");
        QCOMPARE(tabbedRows(table, {0}, false), "'=cmd\t2,000\t–\t–\t–\t\t–\t–");
    }

    void theClosestJumpComesFirst()
    {
        using enum Jump::Kind;
        const std::vector<Jump> all{{Action, "Delete orders"}, {Topic, "old-orders", "prod"},
                                    {Group, "orders-reader"},  {Topic, "orders", "prod"},
                                    {Topic, "orders", "test"}, {Topic, "orders", "test"}};
        const auto found = [&](const QString& text) {
            QStringList titles;
            for (const Jump& each : closestTo(text, all, 4)) {
                titles.append((each.title + ' ' + each.remark).trimmed());
            }
            return titles.join(", ");
        };
        QCOMPARE(found("Orders"), "orders prod, orders test, orders-reader, old-orders prod");
        QCOMPARE(found("test ord"), "orders test");
        QCOMPARE(found("group ord"), "orders-reader");
        QCOMPARE(found("topic orders"), "orders prod, orders test, old-orders prod");
        QCOMPARE(found("payments"), "");
    }

    void healthNamesTheWorstState()
    {
        const Topic topic{.minIsr = 2};
        QCOMPARE(topic.health({0, 1, {1, 2, 3}, {1, 2, 3}}), Health::Healthy);
        QCOMPARE(topic.health({0, 2, {1, 2, 3}, {1, 2, 3}}), Health::NonPreferredLeader);
        QCOMPARE(topic.health({0, 2, {1, 2, 3}, {2, 3}}), Health::UnderReplicated);
        QCOMPARE(topic.health({0, 2, {1, 2, 3}, {2}}), Health::BelowMinIsr);
        QCOMPARE(topic.health({0, std::nullopt, {1, 2, 3}, {}}), Health::Offline);
    }

    void unknownIsNeverShownAsZero()
    {
        QCOMPARE(format::rate(unknownNumber), "–");
        QCOMPARE(format::totalRate(Load::of(std::array{1200.0, unknownNumber})), "≥ 1,200");
        QCOMPARE(format::percent(0.00001), "< 0.1%");
        QCOMPARE(format::percent(0.99999), "> 99.9%");
    }

    void tooltipsShowMarkupAsText() { QCOMPARE(format::tooltip("<b>x</b>"), "<qt>&lt;b&gt;x&lt;/b&gt;</qt>"); }
};

QTEST_GUILESS_MAIN(TablesTest)
#include "tables_test.moc"
