#include "widgets/lab/partitioner_card.h"

#include "models/tables/lab_tables.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/spread_chart.h"

namespace topicscope {

PartitionerCard::PartitionerCard(const QString& name)
    : m_title(ui::shrinkable(ui::heading({}))), m_rule(ui::shrinkable(ui::mutedLabel({}, name + ":rule"))),
      m_spread(ui::shrinkable(ui::label({}, name + ":spread"))),
      m_order(ui::shrinkable(ui::label({}, name + ":order"))), m_error(ui::shrinkable(ui::note({}, name + ":error"))),
      m_chart(new SpreadChart(name + ":chart", false))
{
    setObjectName("card");
    QAbstractButton* remove = ui::closeButton("Remove from the comparison");
    connect(remove, &QAbstractButton::clicked, this, [this] { emit removeClicked(m_id); });
    QBoxLayout* layout =
        ui::column({ui::row({{m_title, 1}, remove}), m_rule, {m_chart, 1}, {m_error, 1}, m_spread, m_order});
    layout->setSpacing(2);
    ui::fill(this, layout, ui::gap);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    setMinimumHeight(fontMetrics().height() * 15);
}

void PartitionerCard::present(const Compared& compared, std::int64_t top)
{
    const Partitioner& partitioner = *compared.partitioner;
    m_id = partitioner.id;
    m_title->setText(partitioner.name());
    m_title->setToolTip(
        format::tooltip(QString("%1 (%2)\nKey: %3\nEmpty key: %4\nNull key: %5\n%6")
                            .arg(partitioner.name(), partitioner.id, partitioner.describe("k"),
                                 partitioner.describe(""), partitioner.describe(std::nullopt), partitioner.note)
                            .trimmed()));
    for (QWidget* result : std::initializer_list<QWidget*>{m_rule, m_chart, m_spread, m_order}) {
        result->setVisible(compared.prediction.has_value());
    }
    m_error->setVisible(!compared.prediction);
    if (!compared.prediction) {
        m_error->setText("✖ " + compared.prediction.error().text());
        return;
    }
    const Prediction& prediction = **compared.prediction;
    const bool keyless = prediction.order == KeyOrder::NoKeys;
    const QString rule = partitioner.describe(keyless ? Key() : "k");
    const bool partly = prediction.simulated && !keyless && partitioner.keyRule;
    const char* prefix = "Exact: ";
    if (partly) {
        prefix = "Partly simulated: ";
    } else if (prediction.simulated) {
        prefix = "Simulated: ";
    } else if (partitioner.userCode()) {
        prefix = "By ";
    }
    m_rule->setText(prefix + rule);
    m_rule->setToolTip(format::tooltip((m_rule->text() + '\n' + partitioner.note).trimmed()));
    m_chart->setBars({.predicted = prediction.loads, .top = top, .inBytes = prediction.inBytes});
    m_spread->setText(spreadText(Load::of(prediction.loads)));
    ui::showCell(m_order, orderCell(prediction));
}

} // namespace topicscope
