#include "models/base/name_parts.h"
#include "models/tables/topic_tree.h"
#include "tests/support/long_names.h"

#include <QAbstractItemModelTester>
#include <QRandomGenerator>
#include <QTest>

using namespace topicscope;

namespace {

std::vector<TopicRow> named(const QStringList& names)
{
    std::vector<TopicRow> rows;
    for (const QString& name : names) {
        rows.push_back({.name = name, .internal = name.startsWith("__")});
    }
    return rows;
}

/// A line for each row: a space for each level, + for a closed folder and - for an open one.
QStringList outline(const TopicTree& tree)
{
    QStringList lines;
    for (int row = 0; row < tree.rowCount(); ++row) {
        const TopicNode& node = tree.row(row);
        lines.append(QString(node.depth, ' ') + std::array{"", "-", "+"}[static_cast<size_t>(node.kind)] + node.label);
    }
    return lines;
}

} // namespace

class TopicTreeTest : public QObject {
    Q_OBJECT

    RateHistory m_history;

private slots:
    void aShortListShowsEveryTopic()
    {
        TopicTree tree(m_history);
        tree.setTopics(named({"orders-dlq", "orders", "app.c", "app.a", "app.b", "__consumer_offsets",
                              "com.acme.payments.audit.v1", "com.acme.payments.audit.v2"}));
        QCOMPARE(outline(tree), (QStringList{"-app.", " a", " b", " c", "-com.acme.payments.audit.", " v1", " v2",
                                             "orders", "orders-dlq"}));
        tree.setInternalShown(true);
        QCOMPARE(outline(tree).first(), "__consumer_offsets");
    }

    void aLongListOpensOnlyWhatIsAskedFor()
    {
        TopicTree tree(m_history);
        const QAbstractItemModelTester tester(&tree);
        std::vector<TopicRow> topics = named(test::longTopicNames());
        topics[0].health = Health::Offline;
        tree.setTopics(topics);
        QCOMPARE(outline(tree).mid(0, 3), (QStringList{"-com.acme.", " +billing.", " +customer-identity."}));
        QCOMPARE(tree.rowCount(), 11);
        QCOMPARE(tree.row(1).health, Health::Offline);
        QCOMPARE(tree.row(2).health, Health::Healthy);

        const QString wanted = "com.acme.risk.us-east-2.audit-trail-entries.v2";
        QVERIFY(!tree.find(wanted));
        tree.reveal(wanted);
        tree.setTopics(topics);
        QCOMPARE(tree.find(wanted)->label, "audit-trail-entries.v2");

        tree.setSearch("BILLING eu- settle");
        QCOMPARE(outline(tree), (QStringList{"-com.acme.billing.eu-west-1.settlement-batch-results.", " v1", " v2"}));
        tree.setOpen(tree.row(0).id, false);
        QCOMPARE(tree.rowCount(), 1);
        tree.setSearch({});
        QVERIFY(tree.find(wanted));

        tree.setFavourites({wanted, "deleted-since"});
        QCOMPARE(outline(tree).mid(0, 2), (QStringList{"…risk.us-east-2.audit-trail-entries.v2", "-com.acme."}));
    }

    void theLabelsOfATopicAndItsFoldersSpellItsName()
    {
        QRandomGenerator random(22);
        for (int round = 0; round < 200; ++round) {
            QStringList names;
            for (int i = random.bounded(60); i > 0; --i) {
                QString name = "t";
                for (int length = random.bounded(8); length > 0; --length) {
                    name += QLatin1Char("ab.-_"[random.bounded(5)]);
                }
                names.append(name);
            }
            names.removeDuplicates();
            TopicTree tree(m_history);
            tree.setTopics(named(names));
            tree.setSearch("t");
            QStringList path;
            QStringList spelt;
            for (int row = 0; row < tree.rowCount(); ++row) {
                const TopicNode& node = tree.row(row);
                QVERIFY(!node.label.isEmpty());
                path = path.mid(0, node.depth) << node.label;
                if (!node.isFolder()) {
                    QCOMPARE(path.join(""), node.id);
                    spelt.append(node.id);
                }
            }
            names.sort();
            QCOMPARE(spelt, names);
        }
    }

    void theUsualPrefixIsThatOfAMajority()
    {
        QCOMPARE(usualPrefix(test::longTopicNames() << "orders"), "com.acme.");
        QCOMPARE(usualPrefix({"a.x", "a.y", "b.x", "b.y"}), "");
        QCOMPARE(usualPrefix({"a.x", "a.x"}), "");
        QCOMPARE(usualPrefix({"payments", "payouts"}), "");
    }
};

QTEST_GUILESS_MAIN(TopicTreeTest)
#include "topic_tree_test.moc"
