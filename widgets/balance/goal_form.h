#pragma once

#include "models/balance/planner.h"
#include "models/workspace/workspace.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace topicscope {

class TopicChooser;

/// The choice of a goal, with only the fields that this goal needs.
class GoalForm : public QWidget {
    Q_OBJECT

public:
    explicit GoalForm(Workspace& workspace);

    [[nodiscard]] Result<Goal> goal() const;
    [[nodiscard]] int diskPercent() const;
    /// Keeps the limit for disks. For a move by hand, the field of replicas starts from the present ones.
    void setGoal(const Goal& goal);

signals:
    void edited();
    void submitted();

private:
    void showFields();
    void startFromTopic();

    Workspace& m_workspace;
    QComboBox* m_kind;
    TopicChooser* m_topic;
    QSpinBox* m_partition;
    QSpinBox* m_factor;
    QLineEdit* m_brokers;
    QSpinBox* m_diskPercent;
};

} // namespace topicscope
