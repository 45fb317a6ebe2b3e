#include "widgets/shared/change_dialog.h"

#include "models/cluster/gate.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/profile_badge.h"

#include <QProgressBar>

namespace topicscope {

ChangeDialog::ChangeDialog(QWidget* parent, const QString& title, const QString& action, const char* look)
    : QDialog(parent), m_body(ui::column({})), m_refusal(new Banner("refusal", false)), m_progress(ui::busyBar()),
      m_action(ui::button(action, "confirm", look)), m_cancel(ui::button("Cancel", "cancel"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    widen(68);

    m_action->setDefault(true);
    ui::fill(this, ui::column({ui::shrinkable(ui::heading(title, 1.2)),
                               m_body,
                               m_refusal,
                               {},
                               m_progress,
                               ui::row({{}, m_cancel, m_action})}));
    connect(m_cancel, &QPushButton::clicked, this, &ChangeDialog::reject);
    connect(m_action, &QPushButton::clicked, this, &ChangeDialog::submit);
}

void ChangeDialog::warn(const QString& summary, const QString& more)
{
    auto* warning = new Banner("warning", false);
    m_body->addWidget(warning);
    warning->showMessage(Tone::Warning, summary, more);
}

void ChangeDialog::nameDismissal(const QString& text)
{
    m_cancel->setText(text);
}

QString ChangeDialog::typingPromptText(const QString& name)
{
    return QString("Type \"%1\" to confirm:").arg(name);
}

QLabel* ChangeDialog::typingPrompt(const QString& name)
{
    QLabel* prompt = ui::shrinkable(ui::label(typingPromptText(name)));
    prompt->setWordWrap(true);
    prompt->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return prompt;
}

void ChangeDialog::requireTyping(const QString& name)
{
    QLineEdit* typed = ui::textBox("typedName");
    typed->setAccessibleName("The name, to confirm");
    m_body->addWidget(typingPrompt(name));
    m_body->addWidget(typed);
    setAllowed(false);
    connect(typed, &QLineEdit::textChanged, this, [this, name](const QString& text) { setAllowed(text == name); });
}

void ChangeDialog::widen(int width)
{
    setFixedWidth(fontMetrics().horizontalAdvance('0') * width);
}

void ChangeDialog::setAllowed(bool allowed)
{
    m_allowed = allowed && !m_readOnly;
    m_action->setEnabled(m_allowed && !m_task.running());
}

void ChangeDialog::stayOpen(std::function<void()> done)
{
    m_done = std::move(done);
}

void ChangeDialog::ignoreEnter()
{
    m_action->setDefault(false);
    m_action->setAutoDefault(false);
    m_cancel->setAutoDefault(false);
}

void ChangeDialog::openFor(std::function<Result<Change>()> prepare)
{
    static_cast<QBoxLayout*>(layout())->insertWidget(0, clusterBand(this));
    m_readOnly = prepare && isInReadOnlyConnection(this);
    if (m_readOnly) {
        m_refusal->showError(readOnlyRefusal().value(), Tone::Normal);
        setAllowed(false);
    }
    openLocally(std::move(prepare));
}

void ChangeDialog::openForOwnSubmit()
{
    openFor([] { return Change(); });
}

void ChangeDialog::openLocally(std::function<Result<Change>()> prepare)
{
    m_prepare = std::move(prepare);
    fitHeight();
    open();
    if (auto* first = findChild<QLineEdit*>()) {
        first->setFocus();
        first->selectAll();
    }
}

void ChangeDialog::submit()
{
    if (!m_prepare) {
        accept();
        return;
    }
    const auto refuse = [this](const Error& error) {
        m_refusal->showError(error);
        fitHeight();
    };
    const auto change = m_prepare();
    if (!change) {
        refuse(change.error());
        return;
    }
    setBusy(true);
    m_stop = {};
    const auto work = [change = *change, stop = m_stop](const std::stop_token& dialogClosed) {
        const std::stop_callback stopWithDialog(dialogClosed, [&stop] { stop.request_stop(); });
        return change(stop.get_token());
    };
    m_task.run(work, [this, refuse](const Result<>& result) {
        setBusy(false);
        if (result) {
            succeed();
        } else {
            refuse(result.error());
            emit failed();
        }
    });
}

void ChangeDialog::reject()
{
    if (!m_task.running() || !m_stop.request_stop()) {
        QDialog::reject();
    }
}

void ChangeDialog::succeed()
{
    if (!m_done) {
        accept();
        return;
    }
    m_done();
    m_action->hide();
    m_cancel->setText("Close");
    m_cancel->setDefault(true);
    m_cancel->setFocus();
    fitHeight();
}

void ChangeDialog::setBusy(bool busy)
{
    m_refusal->hide();
    m_progress->setVisible(busy);
    m_action->setEnabled(m_allowed && !busy);
    // A request in flight cannot be cancelled.
    m_cancel->setText(busy ? "Stop waiting" : "Cancel");
    fitHeight();
}

void ChangeDialog::fitHeight()
{
    layout()->activate();
    const int height = layout()->hasHeightForWidth() ? layout()->totalHeightForWidth(width()) : sizeHint().height();
    setMinimumHeight(height);
    resize(width(), height);
}

} // namespace topicscope
