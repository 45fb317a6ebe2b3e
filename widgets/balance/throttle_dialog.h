#pragma once

#include "models/balance/left_throttles.h"
#include "models/workspace/workspace.h"
#include "widgets/shared/change_dialog.h"

namespace topicscope {

/// Previews and removes the replication throttles that some other tool has left behind.
class ThrottleDialog : public ChangeDialog {
public:
    /// `messages` gets the outcome.
    ThrottleDialog(QWidget* parent, Workspace& workspace, Banner* messages);

private:
    void showPreview(const Result<Throttles>& left);

    QLabel* m_preview;
    Throttles m_left;
    Task m_reading;
};

} // namespace topicscope
