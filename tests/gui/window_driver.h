#pragma once

#include "app/main_window.h"
#include "tests/support/brokers.h"
#include "widgets/shared/data_table.h"

#include <QApplication>

namespace topicscope::test {

/// Works the real window as a user would, through the widgets on screen. Every table's model is under Qt's tester.
class WindowDriver {
public:
    explicit WindowDriver(const Surroundings& surroundings = {ProfileStore(scratchPath("profiles.json"))});
    /// If the test has failed, prints what the window shows.
    ~WindowDriver();

    [[nodiscard]] MainWindow& window() { return m_window; }

    /// The open dialog, or else the locator. Null if neither is open.
    [[nodiscard]] QWidget* front() const;

    /// Looks in the open dialog if there is one, else among the window's visible widgets. Null if absent.
    template <class Widget = QWidget>
    [[nodiscard]] Widget* find(const QString& name) const
    {
        const QWidget* root = front() ? front() : &m_window;
        for (QWidget* widget : root->findChildren<QWidget*>(name)) {
            if (auto* typed = dynamic_cast<Widget*>(widget); typed && typed->isVisible()) {
                return typed;
            }
        }
        return nullptr;
    }

    /// Waits for the widget, and ends the test program if it never shows.
    template <class Widget = QWidget>
    Widget& get(const QString& name)
    {
        if (!QTest::qWaitFor([&] { return find<Widget>(name) != nullptr; }, 60'000)) {
            giveUp(name + " never showed");
        }
        return *find<Widget>(name);
    }

    /// Waits, and ends the test program if it never holds.
    void until(const QString& what, const std::function<bool()>& holds);
    /// Waits until the table has some.
    DataTable& rows(const QString& name);

    /// Presses a button, or picks an entry from the menu of a button on screen.
    void click(const QString& name);
    /// Replaces the text of a line edit, a spin box or a text box.
    void type(const QString& name, const QString& text);
    void choose(const QString& comboName, const QString& item);
    /// Picks a menu entry.
    void trigger(const QString& actionName);
    void showTab(const QString& tabsName, const QString& title);
    /// Clicks a dialog's action, and waits until the dialog has closed.
    void confirm();
    /// Leaves the open dialog with Escape.
    void dismiss();
    /// Answers the file dialog that is open.
    void pickFile(const QString& path);
    void connectTo(const QString& servers);
    void openTopic(const QString& topic);

    /// The text of a banner or a label; empty if it is not on screen.
    [[nodiscard]] QString text(const QString& name) const;
    [[nodiscard]] QStringList column(const QString& table, const QString& title);

    /// Saves a picture of the window, and ends the test program.
    [[noreturn]] void giveUp(const QString& reason);

private:
    /// The named labels and the first rows of each table, for a log that is read without the picture.
    [[nodiscard]] QString screenText() const;
    /// Null unless an enabled button on screen has that entry in its menu.
    [[nodiscard]] QAction* menuEntry(const QString& name) const;
    void attachModelTesters();

    MainWindow m_window;
};

} // namespace topicscope::test
