#pragma once

#include <QSet>
#include <QTableView>

#include <functional>

class QLineEdit;
class QPushButton;

namespace topicscope {

class ColumnFitter;
class TableHeader;

/// The view of a RowTable: every table sorts, filters, copies, exports and explains an empty state in the same way, and
/// remembers how the user left its columns.
class DataTable : public QTableView {
    Q_OBJECT

public:
    /// Takes ownership of the model.
    DataTable(const QString& name, const QString& accessibleName, QAbstractItemModel* model);

    /// Returns a filter box for the page to show. Otherwise the table opens its own box above the headers. Enter in the
    /// box selects the row that `firstChoice` gives, or else the first.
    QLineEdit* addFilterBox(const QString& name, const QString& placeholder, std::function<int()> firstChoice = {});
    /// For a table that shows only part of its data: leaves searching, exporting and ordering to the page.
    void leaveToPage(std::function<void()> search, std::function<void()> exportRows);
    /// Adds to the top of the menu what can be done to the selected rows.
    QAction* addRowAction(const QString& text, const QString& name, const std::function<void()>& act);
    /// The same, with a button for the page to show. Both are enabled while rows are selected and `applies` holds.
    QPushButton* addSelectionButton(const QString& text, const QString& name, const std::function<void()>& act,
                                    const std::function<bool()>& applies = {});
    /// For a list of choices, which has no headers and no menu.
    void showAsList();
    /// Returns the table that Ctrl+F filters while no table has the focus. Null if the page shows no table.
    static DataTable* mainOf(const QWidget& page);
    /// For a column that only some subjects have.
    void showColumnIf(int column, bool shown);
    /// For a column that says little just now. Copies and exports still have it.
    void hideForRoom(int column, bool hidden);
    /// For a model whose widths have changed. Widths that the user has set stay.
    void refitColumns();
    void focusFilter();
    /// Call when the table starts to show a different subject.
    void clearFilter();

    /// Sets the text shown while there are no rows, which should say whether rows are loading or absent.
    void setEmptyText(const QString& text);
    [[nodiscard]] const QString& emptyText() const { return m_emptyText; }
    /// Empty unless a row is selected.
    [[nodiscard]] QString selectedKey() const;
    /// From top to bottom.
    [[nodiscard]] QStringList selectedKeys() const;
    void selectKey(const QString& key);
    /// Selects the row, and scrolls to it once the table has been laid out.
    void goToRow(int row);

signals:
    void selectedKeyChanged(const QString& key);
    /// Emitted on a double click or Enter.
    void keyActivated(const QString& key);
    void filtered(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void rowsAboutToBeRemoved(const QModelIndex& parent, int first, int last) override;
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// Whether the page provides the filter box.
    [[nodiscard]] bool hasFilterBox() const { return static_cast<bool>(m_focusFilter); }
    void buildMenu();
    QLineEdit* buildFilter(const QString& name, const QString& placeholder);
    [[nodiscard]] bool wantsFilter(const QKeyEvent& event) const;
    void showOwnFilter(bool shown);
    void rememberColumns();
    void copySelection(bool withHeader) const;
    void exportCsv();

    TableHeader* m_header;
    ColumnFitter* m_fitter = nullptr;
    QLineEdit* m_filter = nullptr;
    QAction* m_afterRowActions = nullptr;
    /// Each callback is empty unless the page handles that action.
    std::function<void()> m_focusFilter;
    std::function<void()> m_export;
    QString m_emptyText;
    QSet<int> m_hiddenForRoom;
    std::function<int()> m_firstChoice;
};

/// The selected rows of a RowTable, from top to bottom.
template <class Model>
auto selectedRows(const DataTable& table, const Model& model)
{
    QModelIndexList indexes = table.selectionModel()->selectedRows();
    std::ranges::sort(indexes, {}, &QModelIndex::row);
    std::vector<std::remove_cvref_t<decltype(model.row(0))>> rows;
    for (const QModelIndex& index : indexes) {
        rows.push_back(model.row(index.row()));
    }
    return rows;
}

} // namespace topicscope
