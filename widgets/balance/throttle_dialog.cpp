#include "widgets/balance/throttle_dialog.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/topics/topic_dialogs.h"

namespace topicscope {

ThrottleDialog::ThrottleDialog(QWidget* parent, Workspace& workspace, Banner* messages)
    : ChangeDialog(parent, "Remove the replication throttles", "Remove"),
      m_preview(ui::label("Reading the throttles…", "throttlePreview"))
{
    widen(84);
    ui::shrinkable(m_preview)->setWordWrap(true);
    body()->addWidget(m_preview);
    dialogs::whenDone(this, workspace,
                      [messages] { messages->showMessage(Tone::Good, "Removed the replication throttles."); });
    openFor([this, cluster = workspace.cluster()]() -> Change {
        return [cluster, left = m_left](const std::stop_token& stop) { return removeThrottles(cluster, left, stop); };
    });
    setAllowed(false);
    m_reading.run([cluster = workspace.cluster(), metadata = workspace.metadataPoller().metadata()](
                      const std::stop_token& stop) { return readLeftThrottles(*cluster, *metadata, true, stop); },
                  [this](const Result<Throttles>& left) { showPreview(left); });
}

void ThrottleDialog::showPreview(const Result<Throttles>& left)
{
    constexpr qsizetype mostNamed = 12;
    m_left = left.value_or(Throttles());
    QStringList lines;
    for (const auto& [key, value] : m_left) {
        lines.append(key.text() + ": " + (value.size() > 30 ? value.left(29) + "…" : value));
    }
    if (lines.isEmpty()) {
        m_preview->setText(left ? "There is nothing to remove. Either no throttle is set, or a reassignment is still "
                                  "using the throttles."
                                : left.error().text());
    } else {
        m_preview->setText(
            QString("%1 will be deleted, and the old values logged. Replicas then catch up at full speed.\n\n")
                .arg(format::counted(lines.size(), "config")) +
            lines.mid(0, mostNamed).join('\n') + (lines.size() > mostNamed ? "\n…" : ""));
    }
    setAllowed(!m_left.empty());
    fitHeight();
}

} // namespace topicscope
