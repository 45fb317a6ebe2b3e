#include "widgets/topics/namespaces_page.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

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
    ui::fill(this, ui::column({ui::row({ui::heading("Namespaces", 1.4), m_count, {}, {filter, 1}}),
                               {table, 1},
                               ui::note("Double-click a namespace for its topics.")}));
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
