#include "widgets/messages/mask_dialog.h"

#include "widgets/shared/change_dialog.h"
#include "widgets/shared/code_box.h"
#include "widgets/shared/controls.h"

namespace topicscope {
namespace {

Result<> setMasks(WorkbenchSettings& settings, const QStringList& rules)
{
    return Masks::parse(rules).map([&](Masks masks) { settings.masks = std::move(masks); });
}

void openMaskDialog(QWidget* parent, Workbench& workbench)
{
    auto* dialog = new ChangeDialog(parent, "Masked fields of this cluster", "Apply");
    auto* rules = new CodeBox("maskRules", "The masked fields, one on each line");
    rules->setPlainText(workbench.masks().rules().join('\n'));
    rules->setFixedHeight(rules->fontMetrics().height() * 9);
    dialog->body()->addWidget(
        ui::note("Enter one rule on each line: a name such as email, for any field or header of that name; "
                 "a path such as $.card.number; header:NAME; or key."));
    dialog->body()->addWidget(rules);
    dialog->body()->addWidget(ui::note(
        "Each masked value is replaced by a code in Messages, Query and Keys, on the clipboard and in reports. "
        "Records that you export, save or send keep their real values, and the lab may show a real key."));
    dialog->openLocally([&workbench, rules] {
        return workbench
            .change(
                [rules](WorkbenchSettings& settings) { return setMasks(settings, rules->toPlainText().split('\n')); })
            .map([] { return ChangeDialog::Change([](const std::stop_token&) { return Result<>(); }); });
    });
    rules->setFocus();
}

} // namespace

QPushButton* maskButton(Workbench& workbench)
{
    QPushButton* button = ui::button({}, "masks", "segment");
    button->setToolTip("Hides chosen fields, for screen sharing.");
    const auto showCount = [button, &workbench] {
        const qsizetype count = workbench.masks().rules().size();
        button->setText(count == 0 ? "Mask…" : QString("%1 masked…").arg(count));
    };
    showCount();
    QObject::connect(&workbench, &Workbench::masksChanged, button, showCount);
    QObject::connect(button, &QPushButton::clicked, button,
                     [button, &workbench] { openMaskDialog(button, workbench); });
    return button;
}

Result<> addMask(Workbench& workbench, const QString& rule)
{
    return workbench.change(
        [&](WorkbenchSettings& settings) { return setMasks(settings, settings.masks.rules() + QStringList{rule}); });
}

} // namespace topicscope
