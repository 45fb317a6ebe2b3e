#include "models/tables/topic_tables.h"
#include "tests/support/programs.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>

#include <random>

using namespace topicscope;

class TablesTest : public QObject {
    Q_OBJECT

private slots:
    void rowsKeepTheirIdentityThroughAnyChange()
    {
        const RateHistory history;
        RowTable table(topicColumns(history, {.replicas = true}));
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
        RowTable table(topicColumns(history, {.replicas = true}));
        table.setRows({{.name = "Orders.eu"}, {.name = "ordersXeu"}, {.name = "__orders.eu", .internal = true}});
        table.setFilter(topicFilter(" orders.eu", false));
        QCOMPARE(table.rowCount(), 1);
        table.setFilter(topicFilter("orders.eu", true));
        QCOMPARE(table.rowCount(), 2);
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
