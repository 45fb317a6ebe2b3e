#include "widgets/shared/data_table.h"

#include "models/base/files.h"
#include "models/tables/table_text.h"
#include "widgets/shared/cell_delegate.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/column_fitter.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/file_dialogs.h"
#include "widgets/shared/saved_columns.h"
#include "widgets/shared/table_header.h"
#include "widgets/shared/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QShortcut>
#include <QSortFilterProxyModel>
#include <QToolTip>

namespace topicscope {
namespace {

/// A view's model without the columns that its present subject lacks.
class ShownColumns : public QSortFilterProxyModel {
public:
    ShownColumns(const QTableView& view, const QSet<int>& hiddenForRoom) : m_view(view), m_hiddenForRoom(hiddenForRoom)
    {
        QSortFilterProxyModel::setSourceModel(view.model());
    }

protected:
    [[nodiscard]] bool filterAcceptsColumn(int column, const QModelIndex& /*parent*/) const override
    {
        return !m_view.isColumnHidden(column) || m_hiddenForRoom.contains(column);
    }

private:
    const QTableView& m_view;
    const QSet<int>& m_hiddenForRoom;
};

} // namespace

DataTable::DataTable(const QString& name, const QString& accessibleName, QAbstractItemModel* model)
    : m_header(new TableHeader)
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    model->setParent(this);
    setHorizontalHeader(m_header);
    setModel(model);
    auto* delegate = new CellDelegate(this);
    setItemDelegate(delegate);
    m_fitter = new ColumnFitter(*this, *delegate);
    setSelectionBehavior(SelectRows);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);
    setSortingEnabled(true);
    m_header->setSortIndicatorShown(false);
    if (restoreColumns(*this)) {
        m_fitter->leaveToUser();
    }
    buildMenu();

    connect(m_header, &TableHeader::arranged, this, [this](bool resized) {
        if (resized) {
            m_fitter->leaveToUser();
        }
        rememberColumns();
    });
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this] { emit selectedKeyChanged(selectedKey()); });
    connect(this, &QTableView::doubleClicked, this,
            [this](const QModelIndex& index) { emit keyActivated(index.data(KeyRole).toString()); });
}

void DataTable::buildMenu()
{
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("Copy", QKeySequence::Copy, this, [this] { copySelection(false); });
    addAction("Copy with column names", QKeySequence("Ctrl+Shift+C"), this, [this] { copySelection(true); });
    // The window has Ctrl+F too, and an ambiguous shortcut does nothing, so the table handles the key press instead.
    addAction("Filter…\t" + QKeySequence(QKeySequence::Find).toString(QKeySequence::NativeText), this,
              &DataTable::focusFilter);
    addAction("Export…", QKeySequence("Ctrl+E"), this, [this] { m_export ? m_export() : exportCsv(); });

    auto* orders = new QMenu("Sort by", this);
    addAction(orders->menuAction());
    connect(orders, &QMenu::aboutToShow, this, [this, orders] {
        orders->clear();
        for (int column = 0; column < model()->columnCount(); ++column) {
            orders->addAction(ui::literal(model()->headerData(column, Qt::Horizontal).toString().replace('\n', ' ')),
                              this, [this, column] {
                                  const bool descending =
                                      column == m_header->sortIndicatorSection()
                                          ? m_header->sortIndicatorOrder() == Qt::AscendingOrder
                                          : model()->headerData(column, Qt::Horizontal, Qt::InitialSortOrderRole) ==
                                                Qt::DescendingOrder;
                                  sortByColumn(column, descending ? Qt::DescendingOrder : Qt::AscendingOrder);
                                  rememberColumns();
                              });
        }
    });
    addAction("Reset columns", this, [this] {
        m_fitter->reset();
        sortByColumn(-1, Qt::AscendingOrder);
        rememberColumns();
    });
    for (QAction* action : actions()) {
        action->setShortcutContext(Qt::WidgetShortcut);
    }
}

QAction* DataTable::addRowAction(const QString& text, const QString& name, const std::function<void()>& act)
{
    if (!m_afterRowActions) {
        m_afterRowActions = new QAction(this);
        m_afterRowActions->setSeparator(true);
        insertAction(actions().front(), m_afterRowActions);
    }
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    insertAction(m_afterRowActions, action);
    connect(action, &QAction::triggered, this, act);
    return action;
}

QPushButton* DataTable::addSelectionButton(const QString& text, const QString& name, const std::function<void()>& act,
                                           const std::function<bool()>& applies)
{
    const auto possible = [this, applies] {
        return !selectionModel()->selectedRows().isEmpty() && (!applies || applies());
    };
    // A row may vanish while its menu is open.
    QAction* action = addRowAction(text, name + ":row", [possible, act] {
        if (possible()) {
            act();
        }
    });
    QPushButton* button = ui::button(text, name);
    const auto judge = [action, button, possible] {
        action->setEnabled(possible());
        button->setEnabled(action->isEnabled());
    };
    connect(model(), &QAbstractItemModel::rowsRemoved, button, judge);
    judge();
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, button, judge);
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

void DataTable::showAsList()
{
    m_header->hide();
    setContextMenuPolicy(Qt::NoContextMenu);
    setSelectionMode(SingleSelection);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

QLineEdit* DataTable::buildFilter(const QString& name, const QString& placeholder)
{
    m_filter = ui::filterBox(name, placeholder);
    m_filter->installEventFilter(this);
    connect(m_filter, &QLineEdit::textChanged, this, [this](const QString& text) {
        const QString selected = selectedKey();
        dynamic_cast<SearchableTable&>(*model()).setSearch(text);
        // Qt does not always signal the removal of a selected row.
        if (selectedKey() != selected) {
            emit selectedKeyChanged(selectedKey());
        }
        viewport()->update();
        emit filtered(text);
    });
    return m_filter;
}

QLineEdit* DataTable::addFilterBox(const QString& name, const QString& placeholder, std::function<int()> firstChoice)
{
    m_firstChoice = std::move(firstChoice);
    m_focusFilter = [this] {
        m_filter->setFocus();
        m_filter->selectAll();
    };
    return buildFilter(name, placeholder);
}

void DataTable::leaveToPage(std::function<void()> search, std::function<void()> exportRows)
{
    m_focusFilter = std::move(search);
    m_export = std::move(exportRows);
}

DataTable* DataTable::mainOf(const QWidget& page)
{
    QList<DataTable*> tables = page.findChildren<DataTable*>();
    tables.removeIf([](const DataTable* table) { return !table->isVisible() || table->m_header->isHidden(); });
    const auto main = std::ranges::max_element(tables, {}, [](const DataTable* table) {
        return std::pair(table->hasFilterBox(), table->model()->rowCount());
    });
    return main == tables.end() ? nullptr : *main;
}

void DataTable::clearFilter()
{
    if (m_filter) {
        m_filter->clear();
    }
    if (m_filter && !hasFilterBox()) {
        showOwnFilter(false);
    }
}

void DataTable::focusFilter()
{
    if (m_focusFilter) {
        m_focusFilter();
        return;
    }
    if (!m_filter) {
        buildFilter(objectName() + ":filter", "Filter the rows")->setParent(this);
        setTabOrder(this, m_filter);
    }
    showOwnFilter(true);
    m_filter->setFocus();
    m_filter->selectAll();
}

void DataTable::showOwnFilter(bool shown)
{
    constexpr int margin = 5;
    m_filter->setGeometry(margin, margin, viewport()->width() - 2 * margin, m_filter->sizeHint().height());
    m_filter->setVisible(shown);
    m_header->setRoomAbove(shown ? m_filter->height() + margin : 0);
}

/// Enter and Down lead from the filter to the rows. The table's own box stays only while it has text or the focus.
bool DataTable::eventFilter(QObject* watched, QEvent* event)
{
    if (watched != m_filter) {
        return QTableView::eventFilter(watched, event);
    }
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Down) {
        selectRow(m_firstChoice ? m_firstChoice() : 0);
        setFocus();
        return true;
    }
    if (key == Qt::Key_E && static_cast<QKeyEvent*>(event)->modifiers() == Qt::ControlModifier) {
        exportCsv();
        return true;
    }
    // Handled as a key press, Escape closes the box at once. The box's own shortcut would only clear it.
    if ((key != 0 || event->type() == QEvent::ShortcutOverride) && !hasFilterBox() &&
        static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        if (key != 0) {
            setFocus();
            clearFilter();
        }
        event->accept();
        return true;
    }
    if (event->type() == QEvent::FocusOut && !hasFilterBox() && m_filter->text().isEmpty()) {
        showOwnFilter(false);
    }
    return false;
}

void DataTable::setEmptyText(const QString& text)
{
    m_emptyText = text;
    viewport()->update();
}

QString DataTable::selectedKey() const
{
    const QItemSelection selection = selectionModel()->selection();
    return selection.isEmpty() ? QString() : selection.first().topLeft().data(KeyRole).toString();
}

QStringList DataTable::selectedKeys() const
{
    QModelIndexList rows = selectionModel()->selectedRows();
    std::ranges::sort(rows, {}, &QModelIndex::row);
    QStringList keys;
    std::ranges::transform(rows, std::back_inserter(keys),
                           [](const QModelIndex& row) { return row.data(KeyRole).toString(); });
    return keys;
}

void DataTable::selectKey(const QString& key)
{
    const QModelIndexList found = model()->match(model()->index(0, 0), KeyRole, key, 1, Qt::MatchExactly);
    if (found.isEmpty()) {
        clearSelection();
    } else {
        goToRow(found.first().row());
    }
}

void DataTable::goToRow(int row)
{
    selectionModel()->setCurrentIndex(model()->index(row, 0),
                                      QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    // Queued, as the page may still be hidden, or may make room for the selection's details.
    QMetaObject::invokeMethod(
        this, [this] { scrollTo(model()->index(currentIndex().row(), std::max(columnAt(0), 0))); },
        Qt::QueuedConnection);
}

void DataTable::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (model()->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(Theme::current().muted);
        painter.drawText(viewport()->rect().adjusted(12, 12, -12, -12), Qt::AlignCenter | Qt::TextWordWrap,
                         m_filter && !m_filter->text().isEmpty() ? "No match." : m_emptyText);
    }
}

/// Qt would select a neighbour of a list's removed row, which the user did not choose.
void DataTable::rowsAboutToBeRemoved(const QModelIndex& parent, int first, int last)
{
    if (const int current = currentIndex().row();
        selectionMode() == SingleSelection && current >= first && current <= last) {
        selectionModel()->clear();
    }
    QTableView::rowsAboutToBeRemoved(parent, first, last);
}

void DataTable::showEvent(QShowEvent* event)
{
    QTableView::showEvent(event);
    // The main window's Ctrl+F does not reach into a dialog.
    if (!window()->isModal() || m_header->isHidden() || window()->findChild<QShortcut*>("find")) {
        return;
    }
    (new QShortcut(QKeySequence::Find, window(), this, &DataTable::focusFilter))->setObjectName("find");
}

void DataTable::resizeEvent(QResizeEvent* event)
{
    m_fitter->fit();
    QTableView::resizeEvent(event);
    if (m_filter && !hasFilterBox()) {
        m_filter->resize(viewport()->width() - 2 * m_filter->x(), m_filter->height());
    }
}

bool DataTable::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride && wantsFilter(*static_cast<QKeyEvent*>(event))) {
        event->accept();
        return true;
    }
    if (auto* delegate = event->type() == QEvent::Hide ? dynamic_cast<CellDelegate*>(itemDelegate()) : nullptr) {
        delegate->forgetTexts();
    }
    return QTableView::event(event);
}

bool DataTable::wantsFilter(const QKeyEvent& event) const
{
    return event.matches(QKeySequence::Find) && (hasFilterBox() || !m_header->isHidden());
}

void DataTable::keyPressEvent(QKeyEvent* event)
{
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (wantsFilter(*event)) {
        focusFilter();
    } else if ((enter || event->key() == Qt::Key_Down) && !selectionModel()->hasSelection()) {
        // The Tab key makes a row current without selecting it.
        selectRow(std::max(currentIndex().row(), 0));
    } else if (enter && currentIndex().isValid()) {
        emit keyActivated(currentIndex().data(KeyRole).toString());
    } else {
        QTableView::keyPressEvent(event);
    }
}

void DataTable::showColumnIf(int column, bool shown)
{
    if (isColumnHidden(column) == shown) {
        setColumnHidden(column, !shown);
        refitColumns();
    }
}

void DataTable::hideForRoom(int column, bool hidden)
{
    m_hiddenForRoom.insert(column);
    showColumnIf(column, !hidden);
}

void DataTable::refitColumns()
{
    m_fitter->fit();
}

void DataTable::rememberColumns()
{
    saveColumns(*this, m_fitter->isLeftToUser(), !m_export);
}

void DataTable::copySelection(bool withHeader) const
{
    std::vector<int> rows;
    std::ranges::transform(selectionModel()->selectedRows(), std::back_inserter(rows), &QModelIndex::row);
    std::ranges::sort(rows);
    // A table with an export of its own hides columns only for lack of room.
    QApplication::clipboard()->setText(m_export ? tabbedRows(*model(), rows, withHeader)
                                                : tabbedRows(ShownColumns(*this, m_hiddenForRoom), rows, withHeader));
}

void DataTable::exportCsv()
{
    ui::askSavePath(this, accessibleName().toLower().replace(' ', '-').remove('\'').remove(',') + ".csv", "CSV (*.csv)",
                    [this, csv = tableCsv(ShownColumns(*this, m_hiddenForRoom))](const QString& path) {
                        if (const auto written = writeFile(path, csv); !written) {
                            auto* dialog = new ChangeDialog(this, "The table was not exported", "Choose another file");
                            dialog->warn(written.error().summary, written.error().detail);
                            connect(dialog, &QDialog::accepted, this, &DataTable::exportCsv);
                            dialog->openLocally({});
                        } else {
                            QToolTip::showText(viewport()->mapToGlobal(QPoint()), format::tooltip("Saved " + path),
                                               this);
                        }
                    });
}

} // namespace topicscope
