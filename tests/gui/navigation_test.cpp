#include "models/tables/topic_tables.h"
#include "tests/gui/window_driver.h"
#include "tests/support/long_names.h"
#include "tests/support/memory_cluster.h"
#include "widgets/connections/cluster_view.h"
#include "widgets/connections/connection_form.h"
#include "widgets/shared/offered_actions.h"
#include "widgets/shared/plot.h"
#include "widgets/shared/stat_tile.h"
#include "widgets/shared/window_settings.h"

#include <QMenu>
#include <QPushButton>
#include <QSplitter>

using namespace topicscope;
using namespace topicscope::test;

/// Finding things among 300 long names, in a window of 1280 × 720.
class NavigationTest : public QObject {
    Q_OBJECT

    const QStringList m_topics = longTopicNames();
    const QString m_wanted = "com.acme.risk.us-east-2.audit-trail-entries.v2";
    std::shared_ptr<MemoryCluster> m_memory;

    ClusterView& open(WindowDriver& ui)
    {
        ui.window().resize(1280, 720);
        emit ui.window().findChild<ConnectionForm*>()->connected(m_memory->connect(ActivityLog(scratchPath("log"))));
        ui.window().activateWindow();
        ui.until("the window is active", [&] { return ui.window().isActiveWindow(); });
        return *ui.window().findChild<ClusterView*>();
    }

    static bool isSelectionInView(const DataTable& table)
    {
        const int top = table.rowViewportPosition(table.currentIndex().row());
        return !table.selectedKey().isEmpty() && top >= 0 && top + table.rowHeight(0) <= table.viewport()->height();
    }

private slots:
    void init()
    {
        WindowSettings().clear();
        m_memory = std::make_shared<MemoryCluster>();
        for (const QString& topic : m_topics) {
            m_memory->addTopic(topic, topic == m_wanted ? 6 : 1);
        }
        for (int group = 100; group < 160; ++group) {
            m_memory->setCommit(QString("reader-%1").arg(group), {m_wanted, 0}, 0);
        }
    }

    void foldersOpenByMouseAndKeyboardAndForATopicOpenedElsewhere()
    {
        WindowDriver ui;
        ClusterView& view = open(ui);
        DataTable& list = ui.rows("sidebarTopics");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(list.model()->index(1, 0)).center());
        QCOMPARE(ui.column("sidebarTopics", "Topic").mid(1, 2), (QStringList{"billing.", "ap-southeast-1."}));
        QCOMPARE(view.savedPlace().first(), "Overview");
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Right, Qt::Key_Down}) {
            QTest::keyClick(&list, key);
        }
        QCOMPARE(view.savedPlace().value(1), "com.acme.billing.ap-southeast-1.account-state-changes.v1");
        for (int press = 0; press < 4; ++press) {
            QTest::keyClick(&list, Qt::Key_Left);
        }
        QCOMPARE(list.model()->rowCount(), 11);

        view.showTopic(m_wanted);
        QCOMPARE(list.selectedKey(), m_wanted);
        AWAIT(isSelectionInView(list));

        ui.type("sidebarFilter", "search eu- order");
        QVERIFY2(view.savedPlace().value(1) == m_wanted, "A filter alone opens nothing");
        QTest::keyClick(&ui.get("sidebarFilter"), Qt::Key_Return);
        QCOMPARE(view.savedPlace().value(1), "com.acme.search.eu-west-1.order-line-adjustments.v1");
    }

    void favouritesAndTheSidebarsWidthComeBack()
    {
        int width = 0;
        {
            WindowDriver ui;
            open(ui).showTopic(m_wanted);
            ui.click("favourite");
            QCOMPARE(ui.get<DataTable>("sidebarTopics").selectedKey(), m_wanted);
            width = ui.get("sidebar").width() + 60;
            QWidget* handle = ui.get<QSplitter>("sidebarSplitter").handle(1);
            const QPoint grip = handle->rect().center();
            QTest::mousePress(handle, Qt::LeftButton, {}, grip);
            QTest::mouseMove(handle, grip + QPoint(60, 0));
            QTest::mouseRelease(handle, Qt::LeftButton, {}, grip);
            QVERIFY(std::abs(ui.get("sidebar").width() - width) <= 2);
            width = ui.get("sidebar").width();
        }
        WindowDriver ui;
        open(ui);
        QCOMPARE(ui.rows("sidebarTopics").model()->index(0, 0).data(KeyRole), m_wanted);
        AWAIT_EQUAL(ui.get("sidebar").width(), width);
        ui.click("goTo");
        QCOMPARE(ui.column("destinations", "Name").value(0), m_wanted);
    }

    void thePaletteLiesInTheWindowAndScrollsToItsGroup()
    {
        WindowDriver ui;
        open(ui);
        QTest::keyClick(&ui.window(), Qt::Key_K, Qt::ControlModifier);
        QCOMPARE(ui.get("destination").window(), &ui.window());
        QTest::keyClick(&ui.get("destination"), Qt::Key_W, Qt::ControlModifier);
        QVERIFY2(ui.window().findChild<ClusterView*>(), "Ctrl+W must not close the tab below");
        ui.type("destination", "reader-155");
        AWAIT_EQUAL(ui.column("destinations", "Name"), QStringList("reader-155"));
        QTest::keyClick(&ui.get("destination"), Qt::Key_Return);
        const auto& groups = ui.get<DataTable>("groups");
        AWAIT_EQUAL(groups.selectedKey(), "reader-155");
        AWAIT(isSelectionInView(groups));
        AWAIT(groups.viewport()->height() / groups.rowHeight(0) >= 9);
        ui.click("groupView:Charts");
        QVERIFY(!ui.find("lags"));

        ui.click("goTo");
        QTest::mouseClick(ui.front(), Qt::LeftButton, {}, {5, 5});
        QVERIFY(!ui.front());
    }

    void thePaletteSkipsWhatAMenuDeletesAsItRefills()
    {
        QWidget page;
        auto* button = new QPushButton("Saved", &page);
        button->setMenu(new QMenu(button));
        auto* doomed = new QPushButton("Doomed", &page);
        connect(button->menu(), &QMenu::aboutToShow, &page, [&] {
            delete std::exchange(doomed, nullptr);
            button->menu()->addAction("Today");
        });
        page.show();
        const std::vector<Jump> offered = offeredBy(page);
        QCOMPARE(offered.size(), 1U);
        QCOMPARE(offered[0].title, "Saved › Today");
    }

    void aTileListsTheTopicsByItsFigureAndTheirNamesAreWhole()
    {
        WindowDriver ui;
        ClusterView& view = open(ui);
        const auto tiles = view.findChildren<StatTile*>();
        QTest::mouseClick(*std::ranges::find(tiles, "Partitions", &QWidget::accessibleName), Qt::LeftButton);
        AWAIT_EQUAL(ui.column("topics", "Topic").value(0), m_wanted);
        const auto& table = ui.get<DataTable>("topics");
        AWAIT(table.columnWidth(0) > table.fontMetrics().horizontalAdvance(m_wanted) + 16);
    }

    void theChartNamesItsHotLine()
    {
        WindowDriver ui;
        open(ui).showTopic(m_wanted);
        const auto* label = ui.get("lines").findChild<QCPItemText*>("hotLabel");
        QTimer traffic;
        traffic.callOnTimeout([this] { m_memory->append(m_wanted, 4, 50); });
        traffic.start(50);
        AWAIT(label->visible() && label->text() == "P4 is hot: 6.00× the average");
    }

    void aRenamedColumnKeepsItsSavedWidthAndOrder()
    {
        using Row = TopicRow;
        const QString key = QString("columns/old-%1/").arg(qChecksum(QByteArray("Topic\tOf broker")));
        WindowSettings().setValue(key + "widths", QVariantList{201, 107});
        WindowSettings().setValue(key + "sorted", 1);
        const DataTable table("old", "Old",
                              new RowTable<Row>({textColumn<Row>("Topic", -9, &Row::name),
                                                 countColumn<Row>("Size share", 9, &Row::partitions)}));
        QCOMPARE(table.columnWidth(1), 107);
        QCOMPARE(table.horizontalHeader()->sortIndicatorSection(), 1);
    }

    void aPileOfCombiningMarksIsShortenedAndStaysInItsRow()
    {
        using Row = TopicRow;
        const QString pile = "a" + QString(50'000, QChar(0x301));
        QCOMPARE(format::withoutPiledMarks(pile + "b"), pile.left(9) + "…b");
        QCOMPARE(format::withoutPiledMarks("Tiếng Việt, नमस्ते"), "Tiếng Việt, नमस्ते");
        const auto firstRowAbove = [](const QString& second) {
            auto* rows = new RowTable<Row>({textColumn<Row>("Topic", 30, &Row::name)});
            DataTable table("marks", "Marks", rows);
            rows->setRows({{.name = " "}, {.name = second}});
            table.resize(300, 200);
            return table.viewport()->grab({0, 0, 200, table.rowHeight(0)}).toImage();
        };
        QCOMPARE(firstRowAbove(pile), firstRowAbove("a"));
    }
};

QTEST_MAIN(NavigationTest)
#include "navigation_test.moc"
