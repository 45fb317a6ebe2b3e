#include "models/base/task.h"
#include "tests/gui/tour.h"
#include "tests/support/consumers.h"
#include "tests/support/records.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QButtonGroup>
#include <QClipboard>

using namespace topicscope;
using namespace topicscope::test;

namespace {

void activate(QWidget& window)
{
    window.activateWindow();
    AWAIT_EQUAL(QApplication::activeWindow(), &window);
}

void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
{
    QTest::keyClick(QApplication::focusWidget(), key, modifiers);
}

bool isControl(const QWidget* widget)
{
    const QWidget* parent = widget->parentWidget();
    const bool partOfAnother =
        parent->inherits("QLineEdit") || parent->inherits("QAbstractSpinBox") || parent->inherits("QComboBox");
    return widget->isVisible() && widget->isEnabled() && !partOfAnother && !widget->inherits("QHeaderView") &&
           std::ranges::any_of(std::array{"QAbstractButton", "QLineEdit", "QAbstractSpinBox", "QComboBox",
                                          "QAbstractItemView", "QPlainTextEdit", "QTabBar"},
                               [&](const char* type) { return widget->inherits(type); });
}

/// The controls that a screen reader could not name, or that Tab does not lead to, and a window too large for 1280 ×
/// 720.
QStringList shortcomings(QWidget& window)
{
    activate(*window.window());
    QSet<const QObject*> reached;
    for (int step = 0; step < 150; ++step) {
        QTest::keyClick(QApplication::focusWidget() ? QApplication::focusWidget() : &window, Qt::Key_Tab);
        const auto* button = qobject_cast<QAbstractButton*>(QApplication::focusWidget());
        // Arrow keys move within a group.
        reached << QApplication::focusWidget() << (button ? button->group() : nullptr);
    }
    QStringList found;
    if (const QSize least = window.window()->minimumSizeHint(); least.width() > 1280 || least.height() > 720) {
        found.append(QString("it needs %1 × %2").arg(least.width()).arg(least.height()));
    }
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (!isControl(widget)) {
            continue;
        }
        const QString title = QString("%1 '%2'").arg(widget->metaObject()->className(), widget->objectName());
        // Qt gives a combo box's choice as its name, and leaves the rest to its label.
        QAccessibleInterface* accessible = QAccessible::queryAccessibleInterface(widget);
        const bool labelled =
            !widget->accessibleName().isEmpty() || !accessible->relations(QAccessible::Label).isEmpty();
        if (!labelled && (widget->inherits("QComboBox") || accessible->text(QAccessible::Name).isEmpty())) {
            found.append(title + " has no name");
        }
        const auto* button = qobject_cast<QAbstractButton*>(widget);
        if (!reached.contains(widget) && !(button && button->group() && reached.contains(button->group()))) {
            found.append(title + " is out of reach");
        }
    }
    return found;
}

void goTo(WindowDriver& ui, const QString& typed, const QString& expected)
{
    activate(ui.window());
    QTest::keyClick(&ui.window(), Qt::Key_K, Qt::ControlModifier);
    ui.type("destination", typed);
    AWAIT_EQUAL(ui.column("destinations", "Name").value(0), expected);
    QTest::keyClick(&ui.get("destination"), Qt::Key_Return);
    QCoreApplication::processEvents();
}

} // namespace

class KeyboardTest : public QObject {
    Q_OBJECT

    Brokers m_brokers;

private slots:
    void ctrlKLeadsToTopicsGroupsAndActions()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "located", 2);
        const QString group = "reader-of-" + topic;
        m_brokers.send(topic, 0, 5);
        readAndLeave(m_brokers, group, topic, 3);
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        goTo(ui, topic, topic);
        AWAIT(ui.text("figures").startsWith("2 partitions"));
        goTo(ui, "add part", "Add partitions…");
        ui.type("partitions", "3");
        ui.confirm();
        AWAIT_EQUAL(m_brokers.placementsByKcat(topic).size(), 3);
        goTo(ui, "group " + topic, group);
        QCOMPARE(ui.get<DataTable>("groups").selectedKey(), group);
        goTo(ui, "create t", "Create topic…");
        QVERIFY(ui.find("replicas"));
    }

    void aTableFiltersSortsCopiesAndExports()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "tabled", 12);
        m_brokers.send(topic, 10, 1200);
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        ui.openTopic(topic);
        AWAIT_EQUAL(ui.column("partitions", "Offset span").value(10), "1,200");
        goTo(ui, "sort end", "Partitions › Sort by › End");
        activate(ui.window());
        ui.get("produce").setFocus();
        press(Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(QApplication::focusWidget(), "0");
        QCOMPARE(ui.column("partitions", "Partition"), (QStringList{"10", "0"}));
        press(Qt::Key_Return);
        press(Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text().split('\t').mid(4, 3), (QStringList{"0", "1,200", "1,200"}));

        const QString path = scratchPath("partitions.csv");
        press(Qt::Key_E, Qt::ControlModifier);
        ui.pickFile(path);
        const QList<QByteArray> lines = contentOf(path).trimmed().split('\n');
        QCOMPARE(lines.size(), 3);
        QCOMPARE(lines[1].split(',').mid(4, 3), (QList<QByteArray>{"0", "1200", "1200"}));

        activate(ui.window());
        ui.get("partitions").setFocus();
        press(Qt::Key_F, Qt::ControlModifier);
        press(Qt::Key_Escape);
        QCOMPARE(ui.column("partitions", "Partition").size(), 12);
        QVERIFY(!ui.find("partitions:filter"));
        QVERIFY(ui.find("deleteRecords"));
        press(Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(QApplication::focusWidget(), "7");
        QVERIFY(!ui.find("deleteRecords"));
        press(Qt::Key_Escape);
        goTo(ui, "reset col", "Partitions › Reset columns");
        QCOMPARE(ui.column("partitions", "Partition").value(0), "0");
    }

    void anOrderIsFoundAndResent()
    {
        const QString topic = quickTopic(m_brokers.connect().cluster, "orders", 1);
        m_brokers.kcat({"-P", "-t", topic}, "{\"order\":7}\n{\"order\":8}\n");
        WindowDriver ui;
        ui.connectTo(m_brokers.address());
        goTo(ui, topic, topic);
        goTo(ui, "messages", "Messages");
        activate(ui.window());
        press(Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(QApplication::focusWidget(), "$.order == 7");
        press(Qt::Key_Return);
        ui.get("resend");
        goTo(ui, "resend", "Edit and resend…");
        ui.click("send");
        AWAIT(ui.text("sendResult").contains("offset 2"));
        QCOMPARE(m_brokers.kcat({"-C", "-e", "-q", "-t", topic, "-o", "2"}).out, "{\"order\":7}\n");
    }

    void everyControlHasANameAndATabStop()
    {
        const Brokers own({"--brokers", "2"});
        {
            WindowDriver ui;
            QStringList all;
            const auto inspect = [&](const QString& stop) {
                for (const QString& each : shortcomings(frontmost(ui))) {
                    all.append(stop + ": " + each);
                }
            };
            tour(ui, own, 0, inspect);
            tourSchemas(ui, own, inspect);
            for (const QString& each : all) {
                qWarning("%s", qPrintable(each));
            }
            QCOMPARE(all.size(), 0);
        }
        QVERIFY(awaitBackground(std::chrono::seconds(60)));
    }
};

QTEST_MAIN(KeyboardTest)
#include "keyboard_test.moc"
