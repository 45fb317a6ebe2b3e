#pragma once

#include "widgets/lab/user_code_tab.h"

namespace topicscope {

class CodeBox;

/// An editor for the user's own partitioner, which is run on the workload as the user types.
class ScriptTab : public UserCodeTab {
    Q_OBJECT

public:
    explicit ScriptTab(ScenarioEditor& editor);

protected:
    /// Marks the line that the error names.
    std::optional<Error> noteOutcome(const std::optional<Error>& error) override;

private:
    CodeBox* m_source;
};

} // namespace topicscope
