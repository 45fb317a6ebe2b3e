#include "widgets/topics/producers_tab.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/topics/sample_bar.h"

namespace topicscope {

ProducersTab::ProducersTab(Workspace& workspace)
    : m_workspace(workspace), m_bar(new SampleBar("producers")),
      m_lab(ui::button("Open these settings in the lab", "producerToLab")),
      m_problem(new Banner("producersProblem", false)), m_summary(ui::shrinkable(ui::label({}, "producersSummary"))),
      m_producers(new RowTable(producerColumns())),
      m_table(new DataTable("producers", "The topic's producers", m_producers))
{
    QBoxLayout* layout = ui::column({ui::row({{m_bar, 1}, m_lab}), m_problem});
    for (int index = 0; Banner*& banner : m_findings) {
        banner = new Banner(QString("producerFinding%1").arg(index++));
        layout->addWidget(banner);
    }
    layout->addWidget(m_summary);
    layout->addWidget(m_table, 1);
    ui::fill(this, layout, 0);
    layout->setContentsMargins(0, ui::gap, 0, 0);
    m_lab->setToolTip("Uses the settings of the selected producer, or of the busiest producer if none is selected.");
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->addAction("Open this producer's settings in the lab", this, &ProducersTab::openInLab);
    connect(m_bar, &SampleBar::sampleRequested, this, &ProducersTab::sample);
    connect(m_lab, &QPushButton::clicked, this, &ProducersTab::openInLab);
    connect(m_table, &DataTable::keyActivated, this, &ProducersTab::openInLab);
}

void ProducersTab::setTopic(const QString& topic)
{
    m_topic = topic;
    m_table->clearFilter();
    clear();
    m_unsampled = true;
    if (isVisible()) {
        sample();
    }
}

void ProducersTab::showEvent(QShowEvent* /*event*/)
{
    if (m_unsampled) {
        sample();
    }
}

void ProducersTab::clear()
{
    m_producers->setRows({});
    m_census.reset();
    m_bar->showIdle({});
    m_lab->setEnabled(false);
    m_problem->hide();
    std::ranges::for_each(m_findings, &QWidget::hide);
    m_summary->clear();
    m_table->setEmptyText("The producers appear here once the topic is sampled.");
}

void ProducersTab::sample()
{
    m_unsampled = false;
    const Topic* topic = m_workspace.metadata().find(m_topic);
    if (!topic) {
        present(noSuchTopic(m_topic));
        return;
    }
    m_bar->start([this, cluster = m_workspace.cluster(), topic = *topic,
                  request = m_bar->request()](const TaskContext& task, const std::function<void(double)>& progress) {
        task.post([this, request, census = ProducerCensus::take(*cluster, topic, request, task.stop(), progress)] {
            m_request = request;
            present(census);
        });
    });
}

void ProducersTab::present(const Result<std::shared_ptr<const ProducerCensus>>& census)
{
    clear();
    if (!census) {
        m_problem->showError(census.error(), census.error().kind == ErrorKind::NotFound ? Tone::Normal : Tone::Bad);
        return;
    }
    m_census = *census;
    const auto& [sample, producers, findings] = *m_census;
    m_bar->showIdle(sample.extent());
    m_lab->setEnabled(true);
    if (!sample.caveats.isEmpty()) {
        m_problem->showMessage(Tone::Warning, sample.caveats.front(), sample.caveats.mid(1).join(' '));
    }
    for (const auto& [kind, statement, advice, lingerMs] : findings) {
        m_findings.at(static_cast<size_t>(kind))
            ->showMessage(kind == ProducerFinding::Kind::Compression ? Tone::Normal : Tone::Warning, statement, advice);
    }
    m_summary->setText(m_census->summary());
    std::vector<ProducerRow> rows;
    std::ranges::transform(producers, std::back_inserter(rows),
                           [](const SampledProducer& each) { return ProducerRow{&each}; });
    m_producers->setRows(std::move(rows));
}

void ProducersTab::openInLab()
{
    if (m_census) {
        const ProducerRow* selected = m_producers->find(m_table->selectedKey());
        emit labRequested(selected ? *selected->producer : m_census->producers.front(), *m_census, m_request);
    }
}

} // namespace topicscope
