#include "widgets/lab/match_panel.h"

#include "widgets/shared/controls.h"

#include <QApplication>
#include <QClipboard>

namespace topicscope {
namespace {

QString blankKeyCaveat(const Partitioner& first, const Partitioner& second)
{
    const auto differ = [&](Key key) { return first.place(key, 1).has_value() != second.place(key, 1).has_value(); };
    if (differ("")) {
        return " They treat the empty key differently.";
    }
    return differ(std::nullopt) ? " They treat the null key differently." : "";
}

} // namespace

MatchPanel::MatchPanel() : m_verdict(ui::shrinkable(ui::label({}, "matchVerdict"))), m_caveat(ui::note())
{
    setObjectName("card");
    m_verdict->setWordWrap(true);
    QBoxLayout* layout = ui::column({m_verdict});
    layout->setSpacing(5);
    for (int number = 1; Change& change : m_changes) {
        change = {nullptr, ui::shrinkable(ui::mutedLabel()), ui::textBox(QString("setting%1").arg(number))};
        change.setting->setReadOnly(true);
        change.setting->setFont(ui::codeFont());
        change.setting->setAccessibleName("The setting to copy");
        QPushButton* copy = ui::button("Copy", QString("copySetting%1").arg(number++), "segment");
        connect(copy, &QPushButton::clicked, this,
                [setting = change.setting] { QApplication::clipboard()->setText(setting->text()); });
        QBoxLayout* lines = ui::column({change.caption, ui::row({{change.setting, 1}, copy})});
        lines->setSpacing(2);
        change.row = ui::panel(lines);
        layout->addWidget(change.row);
    }
    layout->addWidget(m_caveat);
    layout->addStretch();
    ui::fill(this, layout, ui::gap);
}

void MatchPanel::showHint(const QString& hint)
{
    m_verdict->setText(hint);
    m_caveat->hide();
    for (const Change& change : m_changes) {
        change.row->hide();
    }
}

void MatchPanel::showPair(const Partitioner& first, const Partitioner& second, const QString& evidence)
{
    if (sameKeyRule(first, second)) {
        showHint(QString("Both hash with %1, so they agree on every non-empty key.").arg(first.keyRule->name) +
                 blankKeyCaveat(first, second));
        return;
    }
    const auto ways = waysToMatch(first, second);
    if (ways.empty()) {
        showHint(
            evidence +
            " No setting makes these two match: compute the partition yourself, and set it explicitly on each record.");
        return;
    }
    showHint(evidence);
    size_t shown = 0;
    for (const auto& way : ways) {
        for (const Partitioner* target : way) {
            const Change& change = m_changes.at(shown);
            const char* lead = "To make them match,";
            if (shown > 0) {
                lead = way.size() > 1 ? "And" : "Or";
            }
            change.caption->setText(QString("%1 in %2:").arg(lead, target->client));
            change.setting->setText(target->setting);
            // Scroll to the end of the setting, which is the part that differs.
            change.setting->end(false);
            change.setting->setToolTip(format::tooltip(target->setting));
            change.row->show();
            ++shown;
        }
    }
    m_caveat->setText("On a live topic, this change causes a one-off move of that client's keys to other partitions.");
    m_caveat->show();
}

} // namespace topicscope
