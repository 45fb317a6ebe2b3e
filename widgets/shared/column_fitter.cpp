#include "widgets/shared/column_fitter.h"

#include "models/base/name_parts.h"
#include "models/tables/row_table.h"
#include "widgets/shared/cell_delegate.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QTableView>

namespace topicscope {
namespace {

/// Measuring every row would format every row.
constexpr int measuredRows = 64;
constexpr int mostMeasuredCharacters = 100;

} // namespace

ColumnFitter::ColumnFitter(QTableView& table, CellDelegate& delegate)
    : QObject(&table), m_table(table), m_delegate(delegate)
{
    m_changed.setSingleShot(true);
    m_changed.callOnTimeout(this, &ColumnFitter::measure);
    const QAbstractItemModel* model = table.model();
    connect(model, &QAbstractItemModel::dataChanged, &m_changed, [this] { m_changed.start(0); });
    connect(table.verticalScrollBar(), &QScrollBar::valueChanged, &m_changed, [this] { m_changed.start(100); });
    connect(model, &QAbstractItemModel::columnsInserted, this, &ColumnFitter::reset);
    connect(model, &QAbstractItemModel::columnsRemoved, this, &ColumnFitter::reset);
    connect(model, &QAbstractItemModel::headerDataChanged, this, &ColumnFitter::fit);
    connect(model, &QAbstractItemModel::modelReset, this, [this, model] {
        // A model that has lost its columns is about to get others.
        if (model->columnCount() == 0) {
            reset();
        }
    });
}

void ColumnFitter::reset()
{
    m_leftToUser = false;
    m_longest.clear();
    measure();
    fit();
}

void ColumnFitter::measure()
{
    const QAbstractItemModel& model = *m_table.model();
    const int step = (model.rowCount() + measuredRows - 1) / measuredRows;
    QList<int> rows;
    for (int row = 0; row < model.rowCount(); row += step) {
        rows.append(row);
    }
    const qsizetype sampled = rows.size();
    // The longest figure may be in any row, so the rows in view count too.
    const int top = std::max(m_table.rowAt(0), 0);
    for (int row = top; step > 1 && row < std::min(top + measuredRows, model.rowCount()); ++row) {
        rows.append(row);
    }
    bool grown = false;
    for (int column = 0; column < model.columnCount(); ++column) {
        const QVariant elide = model.headerData(column, Qt::Horizontal, ElideRole);
        if (!elide.isValid() || model.headerData(column, Qt::Horizontal, WidthRole).toInt() >= 0) {
            continue;
        }
        QStringList texts;
        for (const int row : rows) {
            texts.append(model.index(row, column).data().toString().left(mostMeasuredCharacters));
            if (texts.last().size() > m_longest.value(column).size()) {
                m_longest[column] = texts.last();
                grown = true;
            }
        }
        texts.resize(sampled);
        // A text with a space is no name, and needs its beginning.
        texts.removeIf([](const QString& text) { return text.contains(' '); });
        m_delegate.setUsualPrefix(column, elide.toInt() == Qt::ElideMiddle ? usualPrefix(texts) : QString());
    }
    if (grown) {
        fit();
    }
}

void ColumnFitter::fit()
{
    if (m_leftToUser) {
        return;
    }
    const QAbstractItemModel& model = *m_table.model();
    const QFontMetrics metrics = m_table.fontMetrics();
    const int digit = metrics.horizontalAdvance('0');
    std::vector<int> widths;
    // What each stretching column lacks, and its number.
    std::vector<std::pair<int, int>> needs;
    int spare = m_table.viewport()->width();
    int secondary = 0;
    for (int column = 0; column < model.columnCount(); ++column) {
        const auto stated = [&](int role) { return model.headerData(column, Qt::Horizontal, role); };
        const int characters = stated(WidthRole).toInt();
        const int title = m_table.horizontalHeader()->isHidden()
                              ? 0
                              : metrics.size(0, stated(Qt::DisplayRole).toString()).width() + 20;
        widths.push_back(std::max(std::abs(characters) * digit, title));
        if (m_table.isColumnHidden(column)) {
            continue;
        }
        if (stated(SecondaryRole).toBool()) {
            secondary += widths.back();
        } else {
            spare -= widths.back();
        }
        if (characters < 0) {
            const int wanted = metrics.horizontalAdvance(m_longest.value(column)) + 16 + digit;
            needs.emplace_back(std::max(wanted - widths.back(), 0), column);
        }
    }
    // Small needs are met first, so that a long name does not cut a state or a figure. Then the names, from the left.
    const int small = 15 * digit;
    std::ranges::stable_sort(needs, {}, [small](const auto& each) { return std::min(each.first, small); });
    for (const auto& [need, column] : needs) {
        const int given = std::clamp(spare, 0, need);
        widths[column] += given;
        spare -= given;
    }
    for (const auto& [need, column] : needs) {
        widths[column] += std::max(spare - secondary, 0) / static_cast<int>(needs.size());
    }
    for (int column = 0; column < model.columnCount(); ++column) {
        m_table.setColumnWidth(column, widths[column]);
    }
}

} // namespace topicscope
