#pragma once

#include "models/tables/jumps.h"

#include <QDialog>

class QLineEdit;

namespace topicscope {

class DataTable;

/// Ctrl+K: a few letters lead to a topic, a group, a page or an action.
class Locator : public QDialog {
public:
    Locator(QWidget* parent, std::function<std::vector<Jump>()> source);

    /// Reloads the entries, to include any that arrived while the locator was open.
    void reload();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showMatches();
    void go(const QString& key);

    std::function<std::vector<Jump>()> m_source;
    std::vector<Jump> m_all;
    QLineEdit* m_text;
    RowTable<Jump>* m_rows;
    DataTable* m_list;
};

/// Returns a jump for each of the widget's current tabs, buttons and menu actions, including its tables' menus.
std::vector<Jump> offeredBy(const QWidget& widget);

} // namespace topicscope
