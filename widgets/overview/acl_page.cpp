#include "widgets/overview/acl_page.h"

#include "models/cluster/changes.h"
#include "widgets/shared/age_label.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QCheckBox>
#include <QComboBox>

namespace topicscope {

namespace {

std::vector<Column<Acl>> aclColumns()
{
    return {
        textColumn<Acl>("Principal", -24, &Acl::principal),
        {"Permission", 11, [](const Acl& row) { return row.allow ? Cell{"Allow"} : Cell{"Deny", Tone::Bad}; }},
        textColumn<Acl>("Operation", 16, &Acl::operation),
        textColumn<Acl>("On", 15, &Acl::resourceType),
        textColumn<Acl>("Name", -24, &Acl::resource),
        {"Match", 9, [](const Acl& row) { return row.prefixed ? Cell{"prefix"} : Cell{"literal", Tone::Muted}; }},
        textColumn<Acl>("From host", 15, &Acl::host),
    };
}

} // namespace

AclPage::AclPage(Workspace& workspace)
    : LivePage(workspace), m_rows(new RowTable(aclColumns())), m_table(new DataTable("acls", "ACLs", m_rows)),
      m_add(ui::button("Add…", "addAcl", "primary")), m_age(new AgeLabel("aclAge"))
{
    follow({&workspace.acls()});
    QLineEdit* filter = m_table->addFilterBox("aclFilter", "Filter by principal or name");
    QPushButton* removeButton = ui::button("Delete…", "deleteAcl");
    removeButton->setEnabled(false);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setEmptyText("Loading…");
    ui::fill(this, ui::column({ui::row({ui::heading("ACLs", 1.4), m_age, {}, {filter, 1}, removeButton, m_add}),
                               {m_table, 1}}));

    connect(m_table, &DataTable::selectedKeyChanged, this,
            [removeButton](const QString& key) { removeButton->setEnabled(!key.isEmpty()); });
    connect(m_add, &QPushButton::clicked, this, &AclPage::add);
    connect(removeButton, &QPushButton::clicked, this, &AclPage::remove);
}

void AclPage::refresh()
{
    m_age->showAge(workspace().acls().age());
    if (!workspace().acls().latest()) {
        return;
    }
    const Result<std::vector<Acl>>& acls = *workspace().acls().latest();
    m_rows->setRows(acls.value_or(std::vector<Acl>()));
    m_table->setEmptyText(acls ? "No ACLs to show." : acls.error().summary + '\n' + acls.error().advice);
    m_add->setEnabled(acls || acls.error().kind != ErrorKind::NotFound);
}

void AclPage::rereadAfter(ChangeDialog* dialog)
{
    connect(dialog, &QDialog::finished, &workspace(), &Workspace::refresh);
    connect(dialog, &ChangeDialog::failed, &workspace(), &Workspace::refresh);
}

void AclPage::add()
{
    auto* dialog = new ChangeDialog(this, "Add an ACL", "Add");
    QLineEdit* principal = ui::textBox("principal", "User:name");
    QComboBox* permission = ui::choices("permission", {"Allow", "Deny"}, "Allow");
    QComboBox* operation = ui::choices("operation", aclOperations, "Read");
    QComboBox* type = ui::choices("resourceType", aclResourceTypes, "Topic");
    QLineEdit* name = ui::textBox("resource", "* for all");
    auto* prefixed = new QCheckBox("Every name that begins with it");
    QLineEdit* host = ui::textBox("host", "* for all");
    prefixed->setObjectName("prefixed");
    host->setText("*");
    connect(type, &QComboBox::currentTextChanged, dialog, [=](const QString& text) {
        name->setText(text == "Cluster" ? "kafka-cluster" : "");
        name->setEnabled(text != "Cluster");
    });
    QFormLayout* form = ui::form();
    for (const auto& [label, field] :
         std::initializer_list<std::pair<const char*, QWidget*>>{{"Principal", principal},
                                                                 {"Permission", permission},
                                                                 {"Operation", operation},
                                                                 {"On", type},
                                                                 {"Name", name},
                                                                 {"", prefixed},
                                                                 {"From host", host}}) {
        form->addRow(label, field);
    }
    dialog->body()->addLayout(form);
    dialog->body()->addWidget(ui::note(
        "With allow.everyone.if.no.acl.found=true, the first ACL on a resource locks out every other account."));
    rereadAfter(dialog);
    dialog->openFor([=, cluster = workspace().cluster()]() -> ChangeDialog::Change {
        const Acl acl{principal->text().trimmed(), host->text().trimmed(), permission->currentIndex() == 0,
                      operation->currentText(),    type->currentText(),    name->text().trimmed(),
                      prefixed->isChecked()};
        return [cluster, acl](const std::stop_token& stop) { return topicscope::addAcl(cluster, acl, stop); };
    });
}

void AclPage::remove()
{
    const Acl* acl = m_rows->find(m_table->selectedKey());
    if (!acl) {
        return;
    }
    auto* dialog = new ChangeDialog(this, "Delete an ACL", "Delete the ACL", "danger");
    dialog->warn(acl->text(), "Clients that depend on it are affected at once.");
    rereadAfter(dialog);
    dialog->openFor([cluster = workspace().cluster(), acl = *acl]() -> ChangeDialog::Change {
        return [cluster, acl](const std::stop_token& stop) { return topicscope::deleteAcl(cluster, acl, stop); };
    });
}

} // namespace topicscope
