#pragma once

#include "models/base/error.h"
#include "models/base/task.h"

#include <QDialog>

class QBoxLayout;
class QLabel;
class QProgressBar;

namespace topicscope {

class Banner;

/// A dialog that changes something. It stays open, with the reason, if the change is refused.
class ChangeDialog : public QDialog {
    Q_OBJECT

public:
    /// Runs on a worker thread, so it must not touch the dialog.
    using Change = std::function<Result<>(const std::stop_token&)>;

    ChangeDialog(QWidget* parent, const QString& title, const QString& action, const char* look = "primary");

    [[nodiscard]] QBoxLayout* body() const { return m_body; }
    void warn(const QString& summary, const QString& more);
    /// Replaces "Cancel", for a dialog whose action is itself a cancellation.
    void nameDismissal(const QString& text);
    /// Adds a field in which `name` must be typed before the action is offered.
    void requireTyping(const QString& name);
    /// Shows the dialog. `prepare` reads its fields when the user confirms; without it, confirming just accepts.
    /// Within a connection's view it names the cluster, and says at once if the connection is read-only.
    void openFor(std::function<Result<Change>()> prepare);
    /// The same, for a dialog that changes nothing on the cluster.
    void openLocally(std::function<Result<Change>()> prepare);
    /// During a change, the first call only stops waiting, and the dialog stays open to report the outcome.
    void reject() override;

signals:
    /// The change may have been made despite the failure, so the affected data should be read again.
    void failed();

protected:
    static QString typingPromptText(const QString& name);
    static QLabel* typingPrompt(const QString& name);
    /// Like `openFor`, for a dialog that overrides `submit`.
    void openForOwnSubmit();
    virtual void submit();
    void setBusy(bool busy);
    /// `width` is in digit widths.
    void widen(int width);
    void fitHeight();
    void setAllowed(bool allowed);
    /// Keeps Enter from making the change, as users press Enter in a field to ask for a preview.
    void ignoreEnter();
    /// Once the change is made, calls `done` and offers only to close.
    void stayOpen(std::function<void()> done);

private:
    void succeed();

    QBoxLayout* m_body;
    Banner* m_refusal;
    QProgressBar* m_progress;
    QPushButton* m_action;
    QPushButton* m_cancel;
    std::function<Result<Change>()> m_prepare;
    std::function<void()> m_done;
    bool m_allowed = true;
    bool m_readOnly = false;
    std::stop_source m_stop;
    Task m_task;
};

} // namespace topicscope
