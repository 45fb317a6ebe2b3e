#pragma once

#include <QHeaderView>

namespace topicscope {

/// The column titles of a DataTable, with room above them for its filter box.
class TableHeader : public QHeaderView {
    Q_OBJECT

public:
    TableHeader();

    void setRoomAbove(int height);
    [[nodiscard]] QSize sizeHint() const override;

signals:
    /// Emitted when the user sorts by a column or, with `resized`, changes a column's width.
    void arranged(bool resized);

protected:
    void paintSection(QPainter* painter, const QRect& area, int section) const override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    int m_roomAbove = 0;
    int m_lengthAtPress = 0;
};

} // namespace topicscope
