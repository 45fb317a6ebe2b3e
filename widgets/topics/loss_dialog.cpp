#include "widgets/topics/loss_dialog.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"

namespace topicscope {

LossDialog::LossDialog(QWidget* parent, const QString& title, const QString& action, const char* look, QString topic)
    : ChangeDialog(parent, title, action, look), m_topic(std::move(topic)), m_loss(new Banner("loss", false)),
      m_typed(ui::textBox("typedName"))
{
    m_typed->setAccessibleName("The name, to confirm");
    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(
        this, [this] { m_previewing.run(m_preview, [this](const Result<DataLoss>& loss) { showLoss(loss); }); });
    connect(m_typed, &QLineEdit::textChanged, this, &LossDialog::judge);
}

void LossDialog::addLossBanner(bool alwaysTyped)
{
    m_alwaysTyped = alwaysTyped;
    m_confirmation = ui::panel(ui::column({typingPrompt(m_topic), m_typed}));
    body()->addWidget(m_loss);
    body()->addWidget(m_confirmation);
    m_confirmation->setVisible(alwaysTyped);
}

void LossDialog::preview(const Result<Preview>& next)
{
    m_previewing.cancel();
    m_pause.stop();
    m_preview = next.value_or(Preview());
    m_previewed = next && !m_preview;
    if (m_preview) {
        m_loss->showMessage(Tone::Normal, "Working out what would be deleted…");
        m_pause.start(200);
    } else if (next) {
        m_loss->hide();
    } else {
        m_loss->showError(next.error(), Tone::Normal);
    }
    // The user must type the name again if the data to be deleted changes.
    if (!m_alwaysTyped) {
        m_typed->clear();
        m_confirmation->hide();
    }
    judge();
}

void LossDialog::showLoss(const Result<DataLoss>& loss)
{
    if (!loss && loss.error().kind == ErrorKind::InvalidInput) {
        m_loss->showError(loss.error(), Tone::Normal);
        fitHeight();
        return;
    }
    const DataLoss shown = loss ? *loss : DataLoss{.unknowns = {loss.error().oneLine()}};
    m_loss->showMessage(shown.possible() ? Tone::Bad : Tone::Normal, shown.summary(), shown.details().join('\n'));
    m_confirmation->setVisible(m_alwaysTyped || shown.possible());
    m_previewed = true;
    judge();
}

void LossDialog::judge()
{
    setAllowed(m_previewed && (m_confirmation->isHidden() || m_typed->text() == m_topic));
    fitHeight();
}

} // namespace topicscope
