#include "widgets/problems/watch_dialog.h"

#include "widgets/shared/controls.h"

#include <QCheckBox>
#include <QScrollArea>

namespace topicscope {

class WatchDialog::ThresholdRow : public QWidget {
public:
    ThresholdRow(const Threshold& threshold, QWidget* removeButton)
        : m_kind(ui::choices("thresholdKind",
                             {"Lag in records is above", "Lag in time is above", "Msg/s is above", "Msg/s is below"})),
          m_value(ui::textBox("thresholdValue")), m_subject(ui::label()),
          m_pattern(ui::textBox("thresholdPattern", "A name; * is a wildcard"))
    {
        m_kind->setAccessibleName("What the threshold measures");
        m_value->setAccessibleName("The threshold's value");
        m_pattern->setAccessibleName("The names that the threshold applies to");
        m_kind->setCurrentIndex(static_cast<int>(threshold.kind));
        m_value->setText(threshold.pattern.isEmpty() ? QString() : threshold.valueText());
        m_pattern->setText(threshold.pattern.isEmpty() ? "*" : threshold.pattern);
        m_subject->setFixedWidth(fontMetrics().horizontalAdvance("for groups "));
        ui::fill(this, ui::row({m_kind, {m_value, 1}, m_subject, {m_pattern, 2}, removeButton}), 0);
        connect(m_kind, &QComboBox::currentIndexChanged, this, &ThresholdRow::showKind);
        showKind();
    }

    [[nodiscard]] Result<Threshold> threshold() const
    {
        return Threshold::parse(kind(), m_pattern->text(), m_value->text());
    }

private:
    [[nodiscard]] Threshold::Kind kind() const { return static_cast<Threshold::Kind>(m_kind->currentIndex()); }

    void showKind()
    {
        m_subject->setText(Threshold{kind()}.isOnGroups() ? "for groups" : "for topics");
        m_value->setPlaceholderText(kind() == Threshold::Kind::LagSeconds ? "Such as 5 min" : "Such as 1000");
    }

    QComboBox* m_kind;
    QLineEdit* m_value;
    QLabel* m_subject;
    QLineEdit* m_pattern;
};

WatchDialog::WatchDialog(QWidget* parent, Workspace& workspace)
    : ChangeDialog(parent, "Thresholds and history", "Save"), m_workspace(workspace),
      m_noThresholds(ui::note("No thresholds yet. A threshold raises a problem when a lag or a rate crosses it.")),
      m_thresholdList(ui::panel(ui::column({}))),
      m_diskPercent(ui::numberBox("diskPercent", 1, 100, workspace.problems().settings().diskPercent, "%")),
      m_notifications(new QCheckBox("Raise a desktop notification for each new problem")), m_unmute(new QCheckBox),
      m_history(new QCheckBox("Record history, using at most")),
      m_historyMiB(ui::numberBox("historyMiB", limits::leastHistoryMiB, limits::mostHistoryMiB,
                                 workspace.problems().settings().historyMiB, " MiB"))
{
    widen(92);
    const WatchSettings& settings = workspace.problems().settings();
    m_diskPercent->setAccessibleName("The fullest that a disk may be");
    m_historyMiB->setAccessibleName("The size of the history");
    m_notifications->setObjectName("notifications");
    m_notifications->setChecked(settings.notifications);
    m_history->setObjectName("recordHistory");
    m_history->setChecked(settings.history);
    m_unmute->setObjectName("unmuteAll");
    m_unmute->setText(QString("Unmute %1").arg(format::counted(settings.muted.size(), "muted problem")));
    m_unmute->setToolTip(format::tooltip(settings.muted.values().mid(0, 20).join('\n')));
    m_thresholdList->layout()->setSpacing(4);
    QScrollArea* scroller = ui::scrolling(ui::panel(ui::column({m_noThresholds, m_thresholdList, {}})));
    scroller->setAccessibleName("Thresholds");
    scroller->setFixedHeight(fontMetrics().height() * 9);
    QPushButton* add = ui::button("Add a threshold", "addThreshold");
    add->setAutoDefault(false);
    body()->addLayout(ui::column(
        {ui::note("These settings belong to this cluster. topicscope-cli watch follows them too."),
         ui::row({ui::heading("Thresholds on lag and rate"), {}, add}), scroller,
         ui::row({ui::label("A disk is a problem when it is fuller than"), m_diskPercent, {}}), m_notifications,
         m_unmute, ui::row({m_history, m_historyMiB, {}}),
         ui::note(workspace.history().path().isEmpty() ? "History is recorded only for saved connections. To record "
                                                         "it, save this connection and open it again."
                                                       : "At the size limit, the oldest data is deleted. Turning "
                                                         "recording off keeps the existing history.")}));
    m_unmute->setVisible(!settings.muted.isEmpty());
    std::ranges::for_each(settings.thresholds, [this](const Threshold& each) { addThreshold(each); });
    connect(add, &QPushButton::clicked, this, [this] { addThreshold({}); });
    openLocally(
        [this] { return save().map([]() -> Change { return [](const std::stop_token&) { return Result<>(); }; }); });
}

void WatchDialog::addThreshold(const Threshold& threshold)
{
    QAbstractButton* remove = ui::closeButton("Remove this threshold");
    auto* row = m_thresholds.emplace_back(new ThresholdRow(threshold, remove));
    m_thresholdList->layout()->addWidget(row);
    m_noThresholds->hide();
    connect(remove, &QAbstractButton::clicked, this, [this, row] {
        std::erase(m_thresholds, row);
        row->deleteLater();
        m_noThresholds->setVisible(m_thresholds.empty());
    });
}

Result<> WatchDialog::save()
{
    if (std::ssize(m_thresholds) > limits::thresholds) {
        return invalid(QString("The limit is %1 thresholds.").arg(limits::thresholds));
    }
    std::vector<Threshold> thresholds;
    for (const ThresholdRow* row : m_thresholds) {
        const auto threshold = row->threshold();
        if (!threshold) {
            return Failure(threshold.error());
        }
        thresholds.push_back(*threshold);
    }
    return m_workspace.problems().changeSettings([&](WatchSettings& settings) {
        settings = {m_unmute->isChecked() ? QMap<QString, QString>() : settings.muted,
                    thresholds,
                    m_diskPercent->value(),
                    m_notifications->isChecked(),
                    m_history->isChecked(),
                    m_historyMiB->value()};
    });
}

} // namespace topicscope
