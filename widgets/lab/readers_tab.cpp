#include "widgets/lab/readers_tab.h"

#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/spread_chart.h"

namespace topicscope {
namespace {

QList<std::pair<QString, QString>> assignmentOptions()
{
    QList<std::pair<QString, QString>> options;
    for (const ReaderRule& rule : readerRules()) {
        options.append({rule.id, rule.name});
    }
    return options;
}

} // namespace

ReadersTab::ReadersTab(ScenarioEditor& editor)
    : m_summary(ui::label({}, "readerSummary")), m_note(ui::shrinkable(ui::note())),
      m_chart(new SpreadChart("readerChart", true)), m_readers(new RowTable(readerColumns())),
      m_table(new DataTable("readers", "Load on each reader", m_readers))
{
    Scenario& scenario = editor.scenario();
    Readers& readers = scenario.readers;
    QBoxLayout* inputs = ui::row(
        {{ui::captioned("Written by", editor.choice("readerSource", readers.partitioner,
                                                    [&scenario] {
                                                        return comparedOptions(scenario,
                                                                               "The first partitioner on Compare");
                                                    })),
          3},
         {ui::captioned("Assignment strategy", editor.choice("assignment", readers.assignment, assignmentOptions)), 4},
         {ui::captioned("Readers", editor.number("readerCount", readers.count, 1, limits::parallelism)), 1}});
    using Needs = ReaderRule::Needs;
    for (const auto& [needs, field] : std::initializer_list<std::pair<Needs, QWidget*>>{
             {Needs::Topic, ui::captioned("Topic name", editor.text("readerTopic", readers.topic))},
             {Needs::ConsumerName,
              ui::captioned("Consumer name prefix", editor.text("consumerName", readers.consumerName))},
             {Needs::MaxParallelism,
              ui::captioned("Max parallelism",
                            editor.number("maxParallelism", readers.maxParallelism, 1, 32'768, "Flink's default"))}}) {
        inputs->addWidget(field, 2);
        field->setParent(this);
        editor.follow(this, [&readers, needs = needs, field = field] {
            field->setVisible((*findReaderRule(readers.assignment))->needs == needs);
        });
    }
    ui::fill(this, ui::column({inputs, {ui::card(ui::column({m_summary, {m_chart, 1}})), 1}, {m_table, 1}, m_note}), 0);
}

void ReadersTab::present(const std::shared_ptr<const Analysis>& analysis)
{
    compute([analysis](const std::stop_token&) { return readerLoad(*analysis); },
            [this, analysis](const Result<ReaderLoad>& load) {
                m_readers->setRows(load ? readerRows(*load, analysis->scenario.readers) : std::vector<ReaderRow>());
                m_chart->setBars({.predicted = load ? load->counts : std::vector<std::int64_t>(),
                                  .unit = "Reader",
                                  .inBytes = analysis->scenario.weighByBytes});
                m_summary->setText(load ? format::counted(std::ssize(load->counts), "reader") + ": " +
                                              spreadText(Load::of(load->counts))
                                        : "");
                m_note->setText(load ? load->rule->note : "");
                m_table->setEmptyText(load ? "" : load.error().text());
            });
}

} // namespace topicscope
