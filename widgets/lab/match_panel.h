#pragma once

#include "models/routing/partitioner.h"

#include <QFrame>

#include <array>

class QLabel;
class QLineEdit;

namespace topicscope {

/// Says whether two partitioners agree and, if not, shows the settings that would make them agree, ready to copy.
class MatchPanel : public QFrame {
    Q_OBJECT

public:
    MatchPanel();

    void showPair(const Partitioner& first, const Partitioner& second, const QString& evidence);
    void showHint(const QString& hint);

private:
    struct Change {
        QWidget* row = nullptr;
        QLabel* caption = nullptr;
        QLineEdit* setting = nullptr;
    };

    QLabel* m_verdict;
    QLabel* m_caveat;
    std::array<Change, 2> m_changes;
};

} // namespace topicscope
