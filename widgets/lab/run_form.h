#pragma once

#include "models/workspace/workspace.h"

#include <QWidget>

namespace topicscope {

class ScenarioEditor;
class TopicChooser;

/// What to run, where, and under which producer settings.
class RunForm : public QWidget {
public:
    RunForm(ScenarioEditor& editor, Workspace* workspace);

    /// Empty for a scratch topic.
    [[nodiscard]] QString topic() const;

private:
    TopicChooser* m_topic;
};

} // namespace topicscope
