#pragma once

#include "models/tables/jumps.h"

#include <QPointer>
#include <QWidget>

class QLineEdit;

namespace topicscope {

class DataTable;

/// Ctrl+K: a few letters lead to a topic, a group, a page or an action. It lies over the window, and deletes itself.
class Locator : public QWidget {
public:
    Locator(QWidget* window, std::function<std::vector<Jump>()> source);

    /// Reloads the entries, to include any that arrived while the locator was open.
    void reload();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    void cover();
    void dismiss();
    void showMatches();
    void go(const QString& key);

    std::function<std::vector<Jump>()> m_source;
    std::vector<Jump> m_all;
    QPointer<QWidget> m_focusBefore;
    QWidget* m_card = nullptr;
    QLineEdit* m_text;
    RowTable<Jump>* m_rows;
    DataTable* m_list;
};

} // namespace topicscope
