#include "widgets/overview/broker_configs.h"

#include "models/base/task.h"
#include "models/tables/config_table.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QDialog>

namespace topicscope {
namespace {

class BrokerConfigs : public QDialog {
public:
    BrokerConfigs(QWidget* parent, const GatedCluster& cluster, int broker) : QDialog(parent)
    {
        setAttribute(Qt::WA_DeleteOnClose);
        setWindowTitle(QString("Configs of broker %1").arg(broker));
        auto* rows = new RowTable(configColumns());
        auto* table = new DataTable("configs", "Broker configs", rows);
        QLineEdit* filter = table->addFilterBox("configFilter", "Filter by key or value");
        QPushButton* close = ui::button("Close", "cancel");
        close->setAutoDefault(false);
        ui::fill(this,
                 ui::column(
                     {ui::row({ui::heading(windowTitle(), 1.2), {}, {filter, 1}}), {table, 1}, ui::row({{}, close})}));
        resize(fontMetrics().horizontalAdvance('0') * 110, fontMetrics().height() * 38);
        table->setEmptyText("Loading…");

        connect(close, &QPushButton::clicked, this, &QDialog::reject);

        m_read.run(
            [cluster, broker](const std::stop_token& stop) {
                return cluster->brokerConfigReader()->readBrokerConfigs(broker, stop);
            },
            [rows, table](const Result<Configs>& configs) {
                rows->setRows(configRows(configs.value_or(Configs())));
                table->setEmptyText(configs ? "The broker lists no configs." : configs.error().text());
            });
    }

private:
    Task m_read;
};

} // namespace

void showBrokerConfigs(QWidget* parent, const GatedCluster& cluster, int broker)
{
    (new BrokerConfigs(parent, cluster, broker))->open();
}

} // namespace topicscope
