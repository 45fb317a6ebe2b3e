#pragma once

#include "models/rates/cluster_monitor.h"

#include <QWidget>

namespace topicscope {

class ScenarioEditor;
class TopicChooser;

/// What to run, where, and under which producer settings.
class RunForm : public QWidget {
public:
    RunForm(ScenarioEditor& editor, ClusterMonitor* monitor);

    /// Empty for a scratch topic.
    [[nodiscard]] QString topic() const;

private:
    TopicChooser* m_topic;
};

} // namespace topicscope
