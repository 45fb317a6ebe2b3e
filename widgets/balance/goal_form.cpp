#include "widgets/balance/goal_form.h"

#include "models/cluster/limits.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/topic_chooser.h"

namespace topicscope {

GoalForm::GoalForm(Workspace& workspace)
    : m_workspace(workspace), m_kind(ui::choices("goal", {"Even out the cluster", "Drain brokers", "Fill new brokers",
                                                          "Change a replication factor", "Move one partition"})),
      m_topic(new TopicChooser("goalTopic", &workspace, "", TopicChooser::WithInternal)),
      m_partition(ui::numberBox("goalPartition", 0, limits::partitions, 0)),
      m_factor(ui::numberBox("goalFactor", 1, limits::plannedBrokers, 3)), m_brokers(ui::textBox("goalBrokers")),
      m_diskPercent(ui::numberBox("diskPercent", 1, 100, defaultDiskPercent, "% full"))
{
    m_topic->setMinimumContentsLength(20);
    m_topic->makeSearchable();
    m_brokers->setMaximumWidth(fontMetrics().horizontalAdvance('0') * 16);
    m_diskPercent->setToolTip("The plan does not fill a destination broker's disk beyond this level.");
    QPushButton* preview = ui::button("Preview", "previewPlan");
    QBoxLayout* fields = ui::row({ui::captioned("Goal", m_kind),
                                  {ui::captioned("Topic", m_topic), 20},
                                  ui::captioned("Partition", m_partition),
                                  ui::captioned("Replication factor", m_factor),
                                  ui::captioned("Brokers", m_brokers),
                                  ui::captioned("Disk usage limit", m_diskPercent)});
    fields->addWidget(preview, 0, Qt::AlignBottom);
    fields->addStretch(1);
    ui::fill(this, fields, 0);
    showFields();

    connect(m_kind, &QComboBox::currentIndexChanged, this, [this] {
        m_brokers->clear();
        showFields();
    });
    for (const QComboBox* choice : {m_kind, static_cast<QComboBox*>(m_topic)}) {
        connect(choice, &QComboBox::currentIndexChanged, this, &GoalForm::startFromTopic);
        connect(choice, &QComboBox::currentIndexChanged, this, &GoalForm::edited);
    }
    connect(m_partition, &QSpinBox::valueChanged, this, &GoalForm::startFromTopic);
    for (const QSpinBox* box : {m_partition, m_factor, m_diskPercent}) {
        connect(box, &QSpinBox::valueChanged, this, &GoalForm::edited);
    }
    connect(m_brokers, &QLineEdit::textChanged, this, &GoalForm::edited);
    connect(m_brokers, &QLineEdit::returnPressed, this, &GoalForm::submitted);
    connect(preview, &QPushButton::clicked, this, &GoalForm::submitted);
}

void GoalForm::showFields()
{
    const auto kind = static_cast<Goal::Kind>(m_kind->currentIndex());
    m_topic->parentWidget()->setVisible(kind == Goal::Kind::Factor || kind == Goal::Kind::ByHand);
    m_partition->parentWidget()->setVisible(kind == Goal::Kind::ByHand);
    m_factor->parentWidget()->setVisible(kind == Goal::Kind::Factor);
    m_brokers->parentWidget()->setVisible(kind != Goal::Kind::Factor);
    const QString caption =
        QStringList{"Exclude brokers", "Brokers to drain", "Brokers to fill", "", "New replicas"}.at(
            m_kind->currentIndex());
    m_brokers->parentWidget()->findChild<QLabel*>()->setText(caption);
    m_brokers->setAccessibleName(caption);
    m_brokers->setPlaceholderText(kind == Goal::Kind::Even ? "none" : "such as 1, 2");
    m_brokers->setToolTip(
        kind == Goal::Kind::ByHand ? "The partition's new replicas. The first replica is the preferred leader." : "");
}

void GoalForm::startFromTopic()
{
    const Topic* topic = m_workspace.metadata().find(m_topic->topic());
    if (!topic || topic->partitions.empty()) {
        return;
    }
    m_factor->setValue(topic->replicationFactor());
    m_partition->setMaximum(topic->partitionCount() - 1);
    if (static_cast<Goal::Kind>(m_kind->currentIndex()) == Goal::Kind::ByHand) {
        m_brokers->setText(joinIds(topic->partitions[m_partition->value()].replicas, ','));
    }
}

int GoalForm::diskPercent() const
{
    return m_diskPercent->value();
}

Result<Goal> GoalForm::goal() const
{
    Goal goal{static_cast<Goal::Kind>(m_kind->currentIndex()),
              {},
              m_topic->topic(),
              m_partition->value(),
              m_factor->value(),
              diskPercent()};
    if (m_topic->isVisibleTo(this) && goal.topic.isEmpty()) {
        return invalid("Choose a topic.");
    }
    if (!m_brokers->isVisibleTo(this) || (goal.kind == Goal::Kind::Even && m_brokers->text().trimmed().isEmpty())) {
        return goal;
    }
    return parseBrokerIds(m_brokers->text()).map([&](std::vector<int> brokers) {
        goal.brokers = std::move(brokers);
        return goal;
    });
}

void GoalForm::setGoal(const Goal& goal)
{
    m_kind->setCurrentIndex(static_cast<int>(goal.kind));
    m_brokers->setText(joinIds(goal.brokers, ','));
    m_topic->setTopic(goal.topic);
    startFromTopic();
    m_partition->setValue(goal.partition);
    emit edited();
}

} // namespace topicscope
