#pragma once

#include "models/groups/data_loss.h"
#include "widgets/shared/change_dialog.h"

#include <QTimer>

class QLineEdit;

namespace topicscope {

/// A change that may delete a topic's records. It is offered only once the loss is on screen and, if there is any, the
/// topic's name has been typed.
class LossDialog : public ChangeDialog {
public:
    /// Runs on a worker thread.
    using Preview = std::function<Result<DataLoss>(const std::stop_token&)>;

    LossDialog(QWidget* parent, const QString& title, const QString& action, const char* look, QString topic);

    /// Call once, after the fields have been added.
    void addLossBanner(bool alwaysTyped);
    /// Replaces the loss on screen after an edit. Without a preview, the change deletes nothing. With an error, the
    /// fields are not valid.
    void preview(const Result<Preview>& next);

private:
    void showLoss(const Result<DataLoss>& loss);
    void judge();

    QString m_topic;
    Banner* m_loss;
    QWidget* m_confirmation = nullptr;
    QLineEdit* m_typed;
    bool m_alwaysTyped = false;
    bool m_previewed = false;
    Preview m_preview;
    QTimer m_pause;
    Task m_previewing;
};

} // namespace topicscope
