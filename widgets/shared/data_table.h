#pragma once

#include <QTableView>

#include <functional>

class QLineEdit;

namespace topicscope {

class TableHeader;

/// The view of a RowTable: every table sorts, filters, copies, exports and explains an empty state in the same way, and
/// remembers how the user left its columns.
class DataTable : public QTableView {
    Q_OBJECT

public:
    /// Takes over the model.
    DataTable(const QString& name, const QString& accessibleName, QAbstractItemModel* model);

    /// A box that filters it, for the page to show. A table without one opens its own, above the headers.
    QLineEdit* addFilterBox(const QString& name, const QString& placeholder);
    /// For rows that are only a view of more: the page searches and exports them, and chooses their order.
    void leaveToPage(std::function<void()> search, std::function<void()> exportRows);
    /// For a list of choices, which has no headers and no menu.
    void showAsList();
    /// The one that Ctrl+F means while no table has the focus. Null if the page shows none.
    static DataTable* mainOf(const QWidget& page);
    void focusFilter();
    /// For when its rows become those of something else.
    void clearFilter();

    /// Shown while there are no rows: whether they are loading or absent.
    void setEmptyText(const QString& text);
    /// Empty unless a row is selected.
    [[nodiscard]] QString selectedKey() const;
    void selectKey(const QString& key);

signals:
    void selectedKeyChanged(const QString& key);
    /// By a double click or Enter.
    void keyActivated(const QString& key);
    void filtered(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// Whether the page shows a box for it.
    [[nodiscard]] bool hasFilterBox() const { return static_cast<bool>(m_focusFilter); }
    void buildMenu();
    QLineEdit* buildFilter(const QString& name, const QString& placeholder);
    [[nodiscard]] bool wantsFilter(const QKeyEvent& event) const;
    void showOwnFilter(bool shown);
    void fitColumns();
    [[nodiscard]] QString settingsKey() const;
    void restoreColumns();
    void rememberColumns();
    void copySelection(bool withHeader) const;
    void exportCsv();

    TableHeader* m_header;
    QLineEdit* m_filter = nullptr;
    /// Each is empty unless the page does it.
    std::function<void()> m_focusFilter;
    std::function<void()> m_export;
    QString m_emptyText;
    bool m_sizedByUser = false;
};

} // namespace topicscope
