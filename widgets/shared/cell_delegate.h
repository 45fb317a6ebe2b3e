#pragma once

#include <QCache>
#include <QStaticText>
#include <QStyledItemDelegate>

namespace topicscope {

/// Paints a RowTable's cells: toned text, bars and sparklines.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    const QStaticText& shaped(const QString& text, Qt::TextElideMode elide, int width,
                              const QStyleOptionViewItem& option) const;

    /// Laying text out costs more than drawing it, and most cells are the same from one painting to the next.
    mutable QCache<std::pair<QString, int>, QStaticText> m_texts{1000};
    mutable QFont m_font;
};

} // namespace topicscope
