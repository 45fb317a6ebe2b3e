#include "widgets/admin/compare_page.h"

#include "widgets/admin/batch_dialog.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/topic_chooser.h"

#include <QShowEvent>
#include <QTime>

namespace topicscope {

ComparePage::ComparePage(Workspace& workspace, OpenWorkspaces openWorkspaces)
    : LivePage(workspace), m_openWorkspaces(std::move(openWorkspaces)),
      m_topic(new TopicChooser("compareTopic", &workspace, "The whole cluster")),
      m_otherCluster(ui::comboBox("otherCluster")), m_otherTopic(ui::comboBox("otherTopic")),
      m_count(ui::mutedLabel({}, "differenceCount")), m_messages(new Banner("compareBanner")),
      m_gaps(new Banner("compareGaps", false)), m_rows(new RowTable(differenceColumns())),
      m_table(new DataTable("differences", "Differences", m_rows))
{
    m_topic->makeSearchable();
    m_otherCluster->setAccessibleName("The other connection");
    m_otherTopic->setAccessibleName("The other topic");
    QPushButton* again = ui::button("Compare again", "compareAgain");
    QPushButton* copy =
        m_table->addSelectionButton("Copy from there to here…", "copyDifferences", [this] { copySelected(); });
    QFormLayout* form = ui::form();
    form->addRow("Here", m_topic);
    form->addRow("There", ui::row({{m_otherCluster, 1}, {m_otherTopic, 2}}));
    ui::fill(
        this,
        ui::column(
            {ui::row({ui::heading("Compare", 1.4), m_count, {}, again}),
             form,
             m_gaps,
             m_messages,
             ui::row({{m_table->addFilterBox("differenceFilter", "Filter by topic, key or principal"), 1}, copy}),
             {m_table, 1},
             ui::note(
                 "Only this connection is changed. To copy the other way, compare from the other connection's tab.")}));

    connect(again, &QPushButton::clicked, this, &ComparePage::compare);
    connect(m_otherTopic, &QComboBox::currentIndexChanged, this, &ComparePage::compare);
    for (const QComboBox* box : {static_cast<QComboBox*>(m_topic), m_otherCluster}) {
        connect(box, &QComboBox::currentIndexChanged, this, [this] {
            listOtherTopics(other() == &this->workspace() ? m_otherTopic->currentText() : m_topic->topic());
            compare();
        });
    }
}

void ComparePage::showEvent(QShowEvent* event)
{
    LivePage::showEvent(event);
    if (!event->spontaneous()) {
        listConnections();
        listOtherTopics(m_otherTopic->currentText());
        compare();
    }
}

void ComparePage::startWith(const QStringList& topics)
{
    m_messages->hide();
    m_topic->setTopic(topics.value(0));
    if (topics.size() > 1) {
        const QSignalBlocker blocker(m_otherCluster);
        m_otherCluster->setCurrentIndex(static_cast<int>(m_listed.indexOf(&workspace())));
    }
    listOtherTopics(topics.value(1, other() == &workspace() ? QString() : topics.value(0)));
    compare();
}

Workspace* ComparePage::other() const
{
    return m_listed.value(m_otherCluster->currentIndex());
}

void ComparePage::listConnections()
{
    // This connection was the only choice until another was opened.
    Workspace* chosen = m_listed.size() > 1 ? other() : nullptr;
    QList<Workspace*> open = m_openWorkspaces();
    open.removeAll(&workspace());
    open.append(&workspace());
    const QSignalBlocker blocker(m_otherCluster);
    m_otherCluster->clear();
    m_listed.clear();
    for (Workspace* each : open) {
        m_listed.append(each);
        m_otherCluster->addItem(each == &workspace() ? "This connection" : each->profile().name);
    }
    m_otherCluster->setCurrentIndex(static_cast<int>(std::max<qsizetype>(open.indexOf(chosen), 0)));
}

void ComparePage::listOtherTopics(const QString& chosen)
{
    const QSignalBlocker blocker(m_otherTopic);
    m_otherTopic->clear();
    const bool ofTopic = other() && !m_topic->topic().isEmpty();
    for (const Topic& topic : ofTopic ? std::span(other()->metadata().topics) : std::span<const Topic>()) {
        m_otherTopic->addItem(topic.name);
    }
    m_otherTopic->setEnabled(ofTopic);
    m_otherTopic->setPlaceholderText(ofTopic ? "Choose a topic" : "The whole cluster");
    m_otherTopic->setCurrentIndex(m_otherTopic->findText(chosen));
}

void ComparePage::compare()
{
    m_comparing.cancel();
    m_rows->setRows({});
    m_count->clear();
    m_gaps->hide();
    const QString topic = m_topic->topic();
    const QString otherTopic = m_otherTopic->currentText();
    if (!other() || (topic.isEmpty() && other() == &workspace())) {
        m_table->setEmptyText("Choose a topic, or open another connection to compare whole clusters.");
        return;
    }
    if (!topic.isEmpty() && otherTopic.isEmpty()) {
        m_table->setEmptyText("Choose the topic to compare with.");
        return;
    }
    m_table->setEmptyText("Comparing…");
    m_comparing.run(
        [=, here = workspace().cluster(), there = other()->cluster()](const std::stop_token& stop) {
            return topic.isEmpty() ? compareClusters(*here, *there, stop)
                                   : compareTopics(*here, topic, *there, otherTopic, stop);
        },
        [this](const Result<Comparison>& comparison) { showComparison(comparison); });
}

void ComparePage::showComparison(const Result<Comparison>& comparison)
{
    if (!comparison) {
        m_table->setEmptyText(comparison.error().text());
        return;
    }
    m_rows->setRows(comparison->differences);
    m_table->setEmptyText(comparison->gaps.isEmpty() ? "No differences." : "No differences in what could be compared.");
    m_count->setText(
        QString("%1, as of %2")
            .arg(format::counted(std::ssize(comparison->differences), "difference"), QTime::currentTime().toString()));
    if (!comparison->gaps.isEmpty()) {
        m_gaps->showMessage(Tone::Warning, comparison->gaps.join('\n'));
    }
}

void ComparePage::copySelected()
{
    auto* dialog = new BatchDialog(this, workspace(), "Copy differences to this side", "Copy", "item", m_messages);
    connect(dialog, &BatchDialog::applied, this, &ComparePage::compare);
    dialog->openWith(
        BatchDialog::Planner(std::bind_front(planCopying, workspace().cluster(), selectedRows(*m_table, *m_rows))));
}

} // namespace topicscope
