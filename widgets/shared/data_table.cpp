#include "widgets/shared/data_table.h"

#include "models/tables/csv.h"
#include "widgets/shared/cell_delegate.h"
#include "widgets/shared/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>

namespace topicscope {

namespace {

/// Draws the sort arrow above the title, as the style's own covers a right-aligned one.
class Header : public QHeaderView {
public:
    Header() : QHeaderView(Qt::Horizontal) { setSectionsClickable(true); }

protected:
    void paintSection(QPainter* painter, const QRect& area, int section) const override
    {
        painter->save();
        QHeaderView::paintSection(painter, area, section);
        painter->restore();
        if (section == sortIndicatorSection()) {
            const bool rising = sortIndicatorOrder() == Qt::AscendingOrder;
            const QPointF tip(area.center().x(), rising ? 1 : 5);
            const double base = rising ? 4 : -4;
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(Theme::current().accent);
            painter->drawPolygon(QPolygonF({tip, tip + QPointF(-4, base), tip + QPointF(4, base)}));
        }
    }
};

} // namespace

DataTable::DataTable(const QString& name, const QString& accessibleName, QAbstractItemModel* model)
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    model->setParent(this);
    setHorizontalHeader(new Header);
    setModel(model);
    setItemDelegate(new CellDelegate(this));
    setSelectionBehavior(SelectRows);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
    horizontalHeader()->setSortIndicatorShown(false);

    connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this] {
        m_sizedByUser |= horizontalHeader()->underMouse() && QApplication::mouseButtons() != Qt::NoButton;
    });
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this] { emit selectedKeyChanged(selectedKey()); });
    connect(this, &QTableView::doubleClicked, this,
            [this](const QModelIndex& index) { emit keyActivated(index.data(KeyRole).toString()); });

    setContextMenuPolicy(Qt::ActionsContextMenu);
    for (QAction* action :
         {addAction("Copy", QKeySequence::Copy, this, [this] { copySelection(false); }),
          addAction("Copy with headers", QKeySequence("Ctrl+Shift+C"), this, [this] { copySelection(true); })}) {
        action->setShortcutContext(Qt::WidgetShortcut);
    }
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

void DataTable::selectKey(const QString& key)
{
    const QModelIndexList found = model()->match(model()->index(0, 0), KeyRole, key, 1, Qt::MatchExactly);
    if (found.isEmpty()) {
        clearSelection();
    } else {
        selectionModel()->setCurrentIndex(found.first(),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
}

void DataTable::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (model()->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(Theme::current().muted);
        painter.drawText(viewport()->rect().adjusted(12, 12, -12, -12), Qt::AlignCenter | Qt::TextWordWrap,
                         m_emptyText);
    }
}

void DataTable::resizeEvent(QResizeEvent* event)
{
    if (!m_sizedByUser) {
        fitColumns();
    }
    QTableView::resizeEvent(event);
}

void DataTable::keyPressEvent(QKeyEvent* event)
{
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && currentIndex().isValid()) {
        emit keyActivated(currentIndex().data(KeyRole).toString());
    } else {
        QTableView::keyPressEvent(event);
    }
}

/// From the widths that the model states: measuring the rows would format every one of them.
void DataTable::fitColumns()
{
    const int digit = fontMetrics().horizontalAdvance('0');
    std::vector<int> widths;
    std::vector<int> flexible;
    int spare = viewport()->width();
    for (int column = 0; column < model()->columnCount(); ++column) {
        const int characters = model()->headerData(column, Qt::Horizontal, WidthRole).toInt();
        const int title = fontMetrics().horizontalAdvance(model()->headerData(column, Qt::Horizontal).toString());
        widths.push_back(std::max(std::abs(characters) * digit, horizontalHeader()->isHidden() ? 0 : title + 24));
        spare -= isColumnHidden(column) ? 0 : widths.back();
        if (characters < 0) {
            flexible.push_back(column);
        }
    }
    for (const int column : flexible) {
        widths[column] += std::max(spare, 0) / static_cast<int>(flexible.size());
    }
    for (int column = 0; column < model()->columnCount(); ++column) {
        setColumnWidth(column, widths[column]);
    }
}

void DataTable::copySelection(bool withHeader) const
{
    QStringList lines;
    const auto addLine = [&](const auto& textOf) {
        QStringList cells;
        for (int column = 0; column < model()->columnCount(); ++column) {
            QString text = textOf(column).toString();
            bool isNumber = false;
            text.toDouble(&isNumber);
            cells.append(isNumber ? text
                                  : spreadsheetText(text.replace('\t', ' ').replace('\n', ' ').replace('\r', ' ')));
        }
        lines.append(cells.join('\t'));
    };
    if (withHeader) {
        addLine([this](int column) { return model()->headerData(column, Qt::Horizontal); });
    }
    QModelIndexList rows = selectionModel()->selectedRows();
    std::ranges::sort(rows, {}, &QModelIndex::row);
    for (const QModelIndex& row : rows) {
        addLine([&row](int column) {
            const QVariant full = row.siblingAtColumn(column).data(FullTextRole);
            return full.isValid() ? full : row.siblingAtColumn(column).data();
        });
    }
    QApplication::clipboard()->setText(lines.join('\n'));
}

} // namespace topicscope
