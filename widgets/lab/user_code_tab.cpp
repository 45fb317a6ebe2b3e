#include "widgets/lab/user_code_tab.h"

#include "models/tables/lab_tables.h"
#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/spread_chart.h"

namespace topicscope {

UserCodeTab::UserCodeTab(ScenarioEditor& editor, const QString& partitionerId, const QString& name)
    : m_editor(editor), m_partitionerId(partitionerId), m_name(name), m_problem(new Banner(name + "Problem", false)),
      m_spread(ui::label({}, name + "Spread")), m_order(ui::shrinkable(ui::label({}, name + "Order"))),
      m_chart(new SpreadChart(name + "Chart", false))
{
}

QWidget* UserCodeTab::buildTemplates()
{
    Scenario& scenario = m_editor.scenario();
    QWidget* templates = ui::panel(ui::row(
        {{ui::captioned("value ({key} and {i} are filled in)", m_editor.text(m_name + "Value", scenario.script.value)),
          1},
         {ui::captioned("headers",
                        m_editor.text(m_name + "Headers", scenario.script.headers, "name=value, name=value")),
          1}}));
    QLabel* real = ui::shrinkable(ui::mutedLabel({}, m_name + "Records"));
    QWidget* either = ui::panel(ui::column({templates, real}));
    m_editor.follow(this, [&workload = scenario.workload, templates, real] {
        const bool sampled = workload.pattern == KeyPattern::Sampled && workload.contents;
        templates->setVisible(!sampled);
        real->setVisible(sampled);
        real->setText(QString("Values and headers are the real ones from %1.").arg(workload.sampledTopic));
    });
    return either;
}

QLayout* UserCodeTab::buildResults(QPushButton* allow)
{
    QStringList& compared = m_editor.scenario().partitioners;
    QPushButton* compare = ui::button("Add to the comparison", m_name + "Compare");
    m_editor.follow(this, [this, &compared, compare] {
        compare->setEnabled(!compared.contains(m_partitionerId) && compared.size() < limits::comparedPartitioners);
    });
    connect(compare, &QPushButton::clicked, this, [this, &compared] {
        compared.append(m_partitionerId);
        m_editor.publish();
    });
    return ui::column(
        {m_problem,
         {ui::card(ui::column({ui::row({m_spread, {m_order, 1}, allow, compare}), {m_chart, 1}}), ui::gap), 1}});
}

void UserCodeTab::markOutdated()
{
    m_predicting.cancel();
    m_spread->setText("Calculating…");
    m_order->clear();
    m_chart->setBars({});
}

void UserCodeTab::present(const std::shared_ptr<const Analysis>& analysis)
{
    const auto known = std::ranges::find(analysis->compared, m_partitionerId,
                                         [](const Compared& each) { return each.partitioner->id; });
    if (known != analysis->compared.end()) {
        m_predicting.cancel();
        showResult(known->prediction);
        return;
    }
    markOutdated();
    m_predicting.run(
        [analysis, id = m_partitionerId](const std::stop_token& stop) {
            return predict(analysis->scenario, id, *analysis->keys, stop);
        },
        [this](const auto& prediction) { showResult(prediction); });
}

void UserCodeTab::showResult(const Result<std::shared_ptr<const Prediction>>& prediction)
{
    m_chart->setBars(prediction
                         ? SpreadChart::Bars{.predicted = (*prediction)->loads, .inBytes = (*prediction)->inBytes}
                         : SpreadChart::Bars());
    m_spread->setText(prediction ? spreadText(Load::of((*prediction)->loads)) : "There is no spread to show.");
    ui::showCell(m_order, prediction ? orderCell(**prediction) : Cell());
    if (const auto error = noteOutcome(firstError(prediction))) {
        m_problem->showError(*error, error->kind == ErrorKind::NotAuthorized ? Tone::Warning : Tone::Bad);
    } else {
        m_problem->hide();
        if (!prediction) {
            m_spread->setText("The spread appears here once the class has run.");
        }
    }
}

} // namespace topicscope
