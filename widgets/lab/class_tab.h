#pragma once

#include "widgets/lab/user_code_tab.h"

namespace topicscope {

class CodeBox;

/// Chooses a partitioner from the user's jars, and runs it on the workload once the user agrees.
class ClassTab : public UserCodeTab {
    Q_OBJECT

public:
    explicit ClassTab(ScenarioEditor& editor);

signals:
    /// The jars may have been rebuilt, so the class should run again although the scenario is the same.
    void rerunRequested();

protected:
    /// Moves a stack trace from the error to a box of its own.
    std::optional<Error> noteOutcome(const std::optional<Error>& error) override;

private:
    const JavaClass& m_class;
    CodeBox* m_trace;
};

} // namespace topicscope
