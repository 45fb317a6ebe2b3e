#include "widgets/topics/namespaces_page.h"

#include "models/tables/config_table.h"
#include "widgets/admin/bulk_dialogs.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/polled_list.h"

#include <QLabel>
#include <QLineEdit>
#include <QSet>

namespace topicscope {

NamespacesPage::NamespacesPage(Workspace& workspace)
    : LivePage(workspace), m_rows(new RowTable(namespaceColumns())), m_count(ui::mutedLabel({}, "namespaceCount"))
{
    follow({&workspace.metadataPoller(), &workspace.rates()});
    auto* table = new DataTable("namespaceTable", "Namespaces", m_rows);
    QLineEdit* filter = table->addFilterBox("namespaceFilter", "Filter by tenant or namespace");
    table->setEmptyText("No namespace to show.");
    auto* messages = new Banner("namespaceBanner");
    auto* policies = new PolledList<ConfigRow, Configs>(
        workspace, workspace.namespacePolicies(), "namespacePolicies", "The namespace's policies",
        configColumns("the broker", false, "namespace"), "Nothing is set.", configRows);
    const auto change = [&workspace, table, policies, messages] {
        dialogs::changeConfigs(workspace, Scope::Namespace, table->selectedKeys(), messages,
                               policies->table()->selectedKey());
    };
    ui::fill(this, ui::column({ui::row({ui::heading("Namespaces", 1.4),
                                        m_count,
                                        {},
                                        {filter, 1},
                                        table->addSelectionButton("Change a policy…", "changeConfigs", change)}),
                               messages,
                               {table, 1},
                               policies,
                               ui::note("Select a namespace for its policies, or double-click it for its topics.")}));
    policies->setFixedHeight(fontMetrics().height() * 10);
    policies->hide();
    connect(table, &DataTable::selectedKeyChanged, this, [&workspace, policies](const QString& name) {
        if (!name.isEmpty()) {
            workspace.focusOnNamespace(name);
        }
        policies->setVisible(!name.isEmpty());
    });
    connect(policies->table(), &DataTable::keyActivated, this, change);
    connect(table, &DataTable::keyActivated, this, &NamespacesPage::namespaceChosen);
}

void NamespacesPage::refresh()
{
    const Metadata& metadata = workspace().metadata();
    m_rows->setRows(namespaceRows(metadata.namespaces, topicRows(metadata, workspace().rates())));
    QSet<QString> tenants;
    for (const QString& name : metadata.namespaces) {
        tenants.insert(name.section('/', 0, 0));
    }
    m_count->setText(format::count(metadata.namespaces.size()) + " in " + format::counted(tenants.size(), "tenant"));
}

} // namespace topicscope
