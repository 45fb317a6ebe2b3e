#pragma once

#include <QCache>
#include <QStaticText>
#include <QStyledItemDelegate>

namespace topicscope {

/// Paints a RowTable's cells: icons, toned text, bars and sparklines.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    /// A name in the column that does not fit loses this prefix first, as the prefix tells it from few others.
    void setUsualPrefix(int column, const QString& prefix) { m_prefixes[column] = prefix; }
    /// Frees the texts that were laid out, which a table needs only while it is shown.
    void forgetTexts() { m_texts.clear(); }

private:
    /// Returns the area that is left for the text.
    QRect paintLead(QPainter& painter, QRect area, const QModelIndex& index) const;
    const QStaticText& shaped(const QString& text, const QString& prefix, Qt::TextElideMode elide, int width,
                              const QStyleOptionViewItem& option) const;

    /// Laying text out costs more than drawing it, and most cells are the same from one painting to the next.
    mutable QCache<std::pair<QString, qsizetype>, QStaticText> m_texts{1000};
    QHash<int, QString> m_prefixes;
    mutable QFont m_font;
};

} // namespace topicscope
