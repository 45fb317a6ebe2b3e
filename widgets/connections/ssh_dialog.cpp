#include "widgets/connections/ssh_dialog.h"

#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"

#include <QPointer>
#include <QRegularExpression>

#include <condition_variable>

namespace topicscope {
namespace {

using QuestionKind = SshQuestion::Kind;

class SshDialog : public ChangeDialog {
public:
    SshDialog(QWidget* parent, const SshQuestion& question)
        : ChangeDialog(parent, "SSH login to " + question.destination,
                       question.kind == QuestionKind::Consent ? "Yes, connect" : "Continue")
    {
        setObjectName("sshQuestion");
        widen(88);
        QLabel* text = ui::shrinkable(
            ui::label(QString(question.text).remove(QRegularExpression(R"( \(yes/no[^)]*\))")), "sshPrompt"));
        text->setWordWrap(true);
        text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        body()->addWidget(text);
        if (question.kind == QuestionKind::Secret) {
            m_secret = ui::textBox("sshAnswer");
            m_secret->setAccessibleName("The answer");
            m_secret->setEchoMode(QLineEdit::Password);
            body()->addWidget(m_secret);
            if (question.repeated) {
                warn("SSH is asking this again.",
                     "The last answer was wrong, or the next host on the route needs it too.");
            }
        } else {
            // The question may come up while the user is typing elsewhere.
            ignoreEnter();
        }
    }

    [[nodiscard]] QString answer() const { return m_secret ? m_secret->text() : "yes"; }

private:
    QLineEdit* m_secret = nullptr;
};

/// Carries one answer from the GUI thread to the tunnel's.
struct SshExchange {
    std::mutex mutex;
    std::condition_variable_any settled;
    bool over = false;
    std::optional<QString> answer;
    /// For the GUI thread only.
    QPointer<QDialog> dialog;

    void settle(const std::optional<QString>& given)
    {
        const std::scoped_lock lock(mutex);
        answer = std::exchange(over, true) ? answer : given;
        settled.notify_all();
    }
};

void openSshDialog(QWidget* window, const SshQuestion& question, const std::shared_ptr<SshExchange>& exchange)
{
    if (!window) {
        exchange->settle(std::nullopt);
        return;
    }
    auto* dialog = new SshDialog(window, question);
    exchange->dialog = dialog;
    QObject::connect(dialog, &QDialog::accepted, dialog, [dialog, exchange] { exchange->settle(dialog->answer()); });
    QObject::connect(dialog, &QObject::destroyed, [exchange] { exchange->settle(std::nullopt); });
    dialog->openLocally({});
}

} // namespace

SshAsker sshAskerIn(QWidget* window)
{
    return [parent = QPointer(window)](const SshQuestion& question, const std::stop_token& stop) {
        const auto exchange = std::make_shared<SshExchange>();
        const TaskContext gui{std::stop_token()};
        gui.post([parent, question, exchange] { openSshDialog(parent, question, exchange); });
        std::unique_lock lock(exchange->mutex);
        if (!exchange->settled.wait(lock, stop, [&] { return exchange->over; })) {
            gui.post([exchange] { delete exchange->dialog; });
        }
        return exchange->answer;
    };
}

} // namespace topicscope
