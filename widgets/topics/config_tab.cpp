#include "widgets/topics/config_tab.h"

#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/topics/topic_dialogs.h"

#include <QTimer>

namespace topicscope {

ConfigTab::ConfigTab(ClusterMonitor& monitor, Banner* messages)
    : m_monitor(monitor), m_messages(messages),
      m_configs(new RowTable(monitor.capabilities().namespaces ? configColumns("inherited") : configColumns())),
      m_table(new DataTable("configs", "Topic configs", m_configs))
{
    QLineEdit* filter = m_table->addFilterBox("configFilter", "Filter by key or value");
    QPushButton* editButton = ui::button("Change…", "editConfig");
    editButton->setEnabled(false);
    ui::fill(this, ui::column({ui::row({{filter, 1}, {}, editButton}), {m_table, 1}}), 0);
    layout()->setContentsMargins(0, ui::gap, 0, 0);

    editButton->setVisible(monitor.capabilities().topicConfigs);

    connect(m_table, &DataTable::selectedKeyChanged, this,
            [editButton](const QString& key) { editButton->setEnabled(!key.isEmpty()); });
    connect(m_table, &DataTable::keyActivated, this, &ConfigTab::edit);
    connect(editButton, &QPushButton::clicked, this, &ConfigTab::edit);

    // Others change configs too, and the broker that answers may learn of our own change a moment late.
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, [this] {
        if (!m_read.running()) {
            reload();
        }
    });
    timer->start(3000);
}

void ConfigTab::setTopic(const QString& topic)
{
    m_topic = topic;
    m_read.cancel();
    m_configs->setRows({});
    m_table->setEmptyText("Loading…");
    reload();
}

void ConfigTab::showEvent(QShowEvent* /*event*/)
{
    reload();
}

void ConfigTab::reload()
{
    if (!isVisible()) {
        return;
    }
    m_read.run([cluster = m_monitor.cluster(),
                topic = m_topic](const std::stop_token& stop) { return cluster->topicConfigs({topic}, stop).front(); },
               [this](const Result<Configs>& configs) {
                   m_configs->setRows(configRows(configs.value_or(Configs())));
                   m_table->setEmptyText(configs ? "Nothing is set." : configs.error().text());
               });
}

void ConfigTab::edit()
{
    const QModelIndex current = m_table->currentIndex();
    if (!current.isValid() || !m_monitor.capabilities().topicConfigs) {
        return;
    }
    const ConfigEntry& entry = m_configs->row(current.row());
    dialogs::editConfig(this, m_monitor, m_topic, entry, [this, key = entry.name] {
        m_messages->showMessage(Tone::Good, QString("Changed %1.").arg(key));
        QTimer::singleShot(200, this, &ConfigTab::reload);
    });
}

} // namespace topicscope
