#include "widgets/topics/config_tab.h"

#include "widgets/admin/bulk_dialogs.h"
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
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    ui::fill(this, ui::column({ui::row({{filter, 1}, m_age, {}, editButton}), {m_table, 1}}), 0);
    layout()->setContentsMargins(0, ui::gap, 0, 0);

    const bool policies = workspace.cluster()->topicPolicyEditor() != nullptr;
    editButton->setVisible(workspace.cluster()->configEditor(Scope::Topic) != nullptr);
    editButton->setEnabled(policies);

    connect(m_table, &DataTable::selectedKeyChanged, this,
            [editButton, policies](const QString& key) { editButton->setEnabled(policies || !key.isEmpty()); });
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
    if (const ConfigEditor* policies = workspace().cluster()->topicPolicyEditor()) {
        // A row is one part of a policy, and its name begins with the policy's.
        const QStringList keys = policies->commonKeys();
        const auto key =
            std::ranges::find_if(keys, [&](const QString& each) { return m_table->selectedKey().startsWith(each); });
        dialogs::changeConfigs(workspace(), Scope::Topic, {m_topic}, m_messages, key == keys.end() ? QString() : *key);
        return;
    }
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
