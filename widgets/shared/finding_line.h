#pragma once

#include "models/tables/row_table.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace topicscope {

/// One line that says what is wrong, with the button that mends it. Hidden while there is nothing to say.
class FindingLine : public QWidget {
public:
    FindingLine(const QString& name, QPushButton* remedy);

    void showFinding(const QString& text, Tone tone = Tone::Normal);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_text;
    Tone m_tone = Tone::Normal;
};

} // namespace topicscope
