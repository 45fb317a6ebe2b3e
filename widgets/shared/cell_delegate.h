#pragma once

#include <QStyledItemDelegate>

namespace topicscope {

/// Paints a RowTable's cells: toned text, bars and sparklines.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace topicscope
