#include "tests/gui/window_driver.h"

#include "widgets/shared/banner.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QAbstractSpinBox>
#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabBar>
#include <QTabWidget>

namespace topicscope::test {
namespace {

QStringList firstRowsOf(const QAbstractItemModel& model)
{
    QStringList rows;
    for (int row = 0; row < std::min(model.rowCount(), 6); ++row) {
        QStringList cells;
        for (int column = 0; column < model.columnCount(); ++column) {
            const QModelIndex cell = model.index(row, column);
            // A warning's cause is in its tooltip.
            const bool warns = cell.data().toString().startsWith("▲") || cell.data().toString().startsWith("✖");
            cells.append(cell.data().toString() + (warns ? ' ' + cell.data(Qt::ToolTipRole).toString() : ""));
        }
        rows.append("  " + cells.join(" | "));
    }
    return rows;
}

} // namespace

WindowDriver::WindowDriver(const Surroundings& surroundings) : m_window(surroundings)
{
    // The offscreen platform warns of each thing that it cannot do, which would bury a failure's message.
    static const QtMessageHandler next =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& text) {
            if (!text.startsWith("This plugin does not support")) {
                next(type, context, text);
            }
        });
    m_window.setWindowState(Qt::WindowNoState);
    m_window.resize(1280, 800);
    m_window.show();
    if (!QTest::qWaitForWindowExposed(&m_window)) {
        giveUp("the window never showed");
    }
}

WindowDriver::~WindowDriver()
{
    if (QTest::currentTestFailed()) {
        qInfo().noquote() << screenText();
    }
}

void WindowDriver::until(const QString& what, const std::function<bool()>& holds)
{
    if (!QTest::qWaitFor(holds, 90'000)) {
        giveUp("this never came about: " + what);
    }
}

DataTable& WindowDriver::rows(const QString& name)
{
    auto& table = get<DataTable>(name);
    until(name + " has rows", [&] { return table.model()->rowCount() > 0; });
    return table;
}

QWidget* WindowDriver::front() const
{
    const QList<QWidget*> locators = m_window.findChildren<QWidget*>("locator", Qt::FindDirectChildrenOnly);
    const auto open = std::ranges::find_if(locators, &QWidget::isVisible);
    return open == locators.end() ? QApplication::activeModalWidget() : *open;
}

QAction* WindowDriver::menuEntry(const QString& name) const
{
    for (const QPushButton* button : m_window.findChildren<QPushButton*>()) {
        if (button->menu() && button->isVisible() && button->isEnabled() && !front()) {
            if (auto* entry = button->menu()->findChild<QAction*>(name)) {
                return entry;
            }
        }
    }
    return nullptr;
}

void WindowDriver::click(const QString& name)
{
    if (!QTest::qWaitFor([&] { return find<QAbstractButton>(name) || menuEntry(name); }, 60'000)) {
        giveUp(name + " never showed");
    }
    if (!find<QAbstractButton>(name)) {
        menuEntry(name)->trigger();
        attachModelTesters();
        return;
    }
    auto& button = get<QAbstractButton>(name);
    if (!QTest::qWaitFor([&] { return button.isEnabled(); }, 30'000)) {
        giveUp(name + " stayed disabled");
    }
    // A button that has just appeared has no size until its layout has run.
    QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    // A check box takes clicks only on its box and text.
    QTest::mouseClick(&button, Qt::LeftButton, {}, {8, button.height() / 2});
    attachModelTesters();
}

void WindowDriver::type(const QString& name, const QString& text)
{
    QWidget& widget = get(name);
    if (auto* box = qobject_cast<QPlainTextEdit*>(&widget)) {
        box->setPlainText(text);
        return;
    }
    QTest::keyClick(&widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&widget, Qt::Key_Delete);
    QTest::keyClicks(&widget, text);
    if (auto* number = qobject_cast<QAbstractSpinBox*>(&widget)) {
        number->interpretText();
    }
}

void WindowDriver::choose(const QString& comboName, const QString& item)
{
    auto& combo = get<QComboBox>(comboName);
    if (!QTest::qWaitFor([&] { return combo.findText(item) >= 0; }, 15'000)) {
        giveUp(comboName + " does not offer " + item);
    }
    combo.setCurrentIndex(combo.findText(item));
}

void WindowDriver::trigger(const QString& actionName)
{
    auto* action = m_window.findChild<QAction*>(actionName);
    if (!action) {
        giveUp("there is no action " + actionName);
    }
    action->trigger();
}

void WindowDriver::showTab(const QString& tabsName, const QString& title)
{
    QTabBar* bar = get<QTabWidget>(tabsName).tabBar();
    for (int i = 0; i < bar->count(); ++i) {
        if (bar->tabText(i) == title) {
            QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(i).center());
            return;
        }
    }
    giveUp("there is no tab " + title);
}

void WindowDriver::confirm()
{
    click("confirm");
    if (!QTest::qWaitFor([] { return QApplication::activeModalWidget() == nullptr; }, 20'000)) {
        giveUp("the dialog stayed open: " + text("refusal"));
    }
}

void WindowDriver::dismiss()
{
    QTest::keyClick(front(), Qt::Key_Escape);
    until("Escape closes the dialog", [this] { return !front(); });
}

void WindowDriver::pickFile(const QString& path)
{
    get<QLineEdit>("fileNameEdit").setText(path);
    QMetaObject::invokeMethod(QApplication::activeModalWidget(), "accept");
}

void WindowDriver::connectTo(const QString& servers)
{
    type("servers", servers);
    click("connect");
    get("page:Overview");
    attachModelTesters();
}

void WindowDriver::openTopic(const QString& topic)
{
    type("sidebarFilter", topic);
    if (!QTest::qWaitFor([&] { return column("sidebarTopics", "Topic").size() == 1; }, 15'000)) {
        giveUp("the sidebar does not list " + topic);
    }
    QTest::keyClick(&get("sidebarFilter"), Qt::Key_Return);
}

QString WindowDriver::text(const QString& name) const
{
    if (const auto* banner = find<Banner>(name)) {
        return banner->text();
    }
    const auto* label = find<QLabel>(name);
    return label ? label->text() : QString();
}

QStringList WindowDriver::column(const QString& table, const QString& title)
{
    const QAbstractItemModel& model = *get<DataTable>(table).model();
    for (int column = 0; column < model.columnCount(); ++column) {
        if (model.headerData(column, Qt::Horizontal) == title) {
            QStringList cells;
            for (int row = 0; row < model.rowCount(); ++row) {
                cells.append(model.index(row, column).data().toString());
            }
            return cells;
        }
    }
    giveUp(table + " has no column " + title);
}

void WindowDriver::giveUp(const QString& reason)
{
    const QString picture = QCoreApplication::applicationFilePath() + "-failed.png";
    m_window.grab().save(picture);
    qFatal("%s; see %s\n%s", qPrintable(reason), qPrintable(picture), qPrintable(screenText()));
}

QString WindowDriver::screenText() const
{
    QStringList lines{"The window shows:"};
    for (const QWidget* widget : m_window.findChildren<QWidget*>()) {
        const QString name = widget->objectName();
        if (!widget->isVisible() || name.isEmpty()) {
            continue;
        }
        if (const auto* table = dynamic_cast<const DataTable*>(widget)) {
            lines << name + ':' << firstRowsOf(*table->model());
        } else if (const QString shown = text(name); !shown.isEmpty()) {
            lines << name + ": " + shown.simplified().left(300);
        }
    }
    return lines.join('\n');
}

void WindowDriver::attachModelTesters()
{
    for (const DataTable* table : m_window.findChildren<DataTable*>()) {
        if (!table->model()->findChild<QAbstractItemModelTester*>()) {
            new QAbstractItemModelTester(table->model(), table->model());
        }
    }
}

} // namespace topicscope::test
