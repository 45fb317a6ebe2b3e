#pragma once

#include "models/tables/row_table.h"

#include <QFrame>

namespace topicscope {

/// A figure with a caption.
class StatTile : public QFrame {
    Q_OBJECT

public:
    explicit StatTile(const QString& caption, const QString& tip = {});

    void setValue(const QString& value, Tone tone = Tone::Normal);
    /// Makes the tile act as a button. `effect` says what that does, for the tooltip.
    void leadTo(const QString& effect, std::function<void()> open);
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QString m_tip;
    std::function<void()> m_open;
    QString m_value = format::unknown;
    Tone m_tone = Tone::Normal;
};

} // namespace topicscope
