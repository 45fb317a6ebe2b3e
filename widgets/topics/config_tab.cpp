#include "widgets/topics/config_tab.h"

#include "widgets/shared/age_label.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/topics/topic_dialogs.h"

#include <QTimer>

namespace topicscope {

ConfigTab::ConfigTab(Workspace& workspace, Banner* messages)
    : LivePage(workspace), m_messages(messages),
      m_configs(new RowTable(configColumns(workspace.dialect().text(Phrase::InheritedConfig),
                                           workspace.cluster()->topicConfigEditor() != nullptr))),
      m_table(new DataTable("configs", "Topic configs", m_configs)), m_age(new AgeLabel("configAge"))
{
    follow({&workspace.topicConfigs()});
    QLineEdit* filter = m_table->addFilterBox("configFilter", "Filter by key or value");
    QPushButton* editButton = ui::button("Change…", "editConfig");
    editButton->setEnabled(false);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    ui::fill(this, ui::column({ui::row({{filter, 1}, m_age, {}, editButton}), {m_table, 1}}), 0);
    layout()->setContentsMargins(0, ui::gap, 0, 0);

    editButton->setVisible(workspace.cluster()->topicConfigEditor() != nullptr);

    connect(m_table, &DataTable::selectedKeyChanged, this,
            [editButton](const QString& key) { editButton->setEnabled(!key.isEmpty()); });
    connect(m_table, &DataTable::keyActivated, this, &ConfigTab::edit);
    connect(editButton, &QPushButton::clicked, this, &ConfigTab::edit);
}

void ConfigTab::refresh()
{
    const auto& configs = workspace().topicConfigs().latest();
    m_age->showAge(workspace().topicConfigs().age());
    m_configs->setRows(configRows(configs ? configs->value_or(Configs()) : Configs()));
    if (!configs) {
        m_table->setEmptyText("Loading…");
    } else {
        m_table->setEmptyText(*configs ? "Nothing is set." : configs->error().text());
    }
}

void ConfigTab::edit()
{
    const QModelIndex current = m_table->currentIndex();
    const Topic* topic = workspace().metadata().find(m_topic);
    if (!current.isValid() || !topic || !workspace().cluster()->topicConfigEditor()) {
        return;
    }
    const ConfigEntry& entry = m_configs->row(current.row());
    dialogs::editConfig(this, workspace(), *topic, entry, [this, key = entry.name] {
        m_messages->showMessage(Tone::Good, QString("Changed %1.").arg(key));
    });
}

} // namespace topicscope
