#include "widgets/access/access_page.h"

#include "widgets/access/access_dialogs.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/polled_list.h"

#include <QCompleter>
#include <QStringListModel>
#include <QTabWidget>

namespace topicscope {
namespace {

constexpr int permissionsTab = 1;

} // namespace

AccessPage::AccessPage(Workspace& workspace)
    : m_workspace(workspace), m_messages(new Banner("accessBanner")), m_tabs(new QTabWidget),
      m_principal(ui::textBox("permissionsOf", "A user's name, or a principal such as User:billing"))
{
    m_tabs->setObjectName("accessTabs");
    m_tabs->addTab(buildAcls(), "ACLs");
    m_tabs->addTab(buildPermissions(), "What may a user do?");
    if (workspace.cluster()->scramAdmin()) {
        m_tabs->addTab(buildUsers(), "SCRAM users");
    }
    if (workspace.cluster()->quotaAdmin()) {
        m_tabs->addTab(buildQuotas(), "Quotas");
    }
    ui::fill(this, ui::column({ui::heading("Access", 1.4), m_messages, {m_tabs, 1}}));
}

void AccessPage::showPermissionsOf(const QString& principal)
{
    m_principal->setText(principal);
    m_tabs->setCurrentIndex(permissionsTab);
}

QWidget* AccessPage::buildAcls()
{
    auto* list = new PolledList<Acl>(m_workspace, m_workspace.acls(), "acls", "ACLs", aclColumns(), "No ACLs to show.");
    QPushButton* remove = list->table()->addSelectionButton(
        "Delete…", "deleteAcl", [this, list] { dialogs::deleteAcls(m_workspace, list->selection(), m_messages); });
    QPushButton* add = ui::button("Add an ACL…", "addAcl");
    QPushButton* grant = ui::button("Grant a role…", "grantRole", "primary");
    list->addTools(
        ui::row({{list->table()->addFilterBox("aclFilter", "Filter by principal or name"), 1}, remove, add, grant}));
    const auto principal = [list] {
        return list->selection().empty() ? QString() : list->selection().front().principal;
    };
    list->table()->addRowAction("What may this user do?", "aclPermissions",
                                [this, principal] { showPermissionsOf(principal()); });
    connect(list->table(), &DataTable::keyActivated, this, [this, principal] { showPermissionsOf(principal()); });
    connect(add, &QPushButton::clicked, this,
            [this, principal] { dialogs::addAcl(m_workspace, principal(), m_messages); });
    connect(grant, &QPushButton::clicked, this,
            [this, principal] { dialogs::grantRole(m_workspace, principal(), m_messages); });
    return list;
}

QWidget* AccessPage::buildPermissions()
{
    auto* known = new QStringListModel(this);
    const auto toRows = [this, known](const std::vector<Acl>& acls) {
        QStringList principals;
        std::ranges::transform(acls, std::back_inserter(principals), &Acl::principal);
        principals.removeDuplicates();
        if (principals != known->stringList()) {
            known->setStringList(principals);
        }
        const QString principal = asPrincipal(m_principal->text());
        return principal.isEmpty() ? std::vector<Permission>() : permissionsOf(acls, principal);
    };
    const QString prompt = "Enter a user above.";
    auto* list = new PolledList<Permission, std::vector<Acl>>(
        m_workspace, m_workspace.acls(), "permissions", "What the user may do", permissionColumns(), prompt, toRows);
    m_principal->setAccessibleName("User");
    m_principal->setCompleter(new QCompleter(known, this));
    m_principal->completer()->setFilterMode(Qt::MatchContains);
    QPushButton* grant = ui::button("Grant a role…", "grantRole");
    list->addTools(ui::column({ui::row({ui::label("User"), {m_principal, 1}, grant}), ui::note(permissionCaveat)}));
    connect(grant, &QPushButton::clicked, this,
            [this] { dialogs::grantRole(m_workspace, m_principal->text(), m_messages); });
    connect(m_principal, &QLineEdit::textChanged, list, [list, prompt](const QString& text) {
        list->setEmptyText(text.trimmed().isEmpty() ? prompt : QString("No ACL applies to %1.").arg(asPrincipal(text)));
        list->refresh();
    });
    return list;
}

QWidget* AccessPage::buildUsers()
{
    auto* list = new PolledList<ScramCredential>(m_workspace, m_workspace.users(), "users", "SCRAM users",
                                                 credentialColumns(), "No user has a SCRAM password.");
    DataTable* table = list->table();
    const auto isOne = [list] { return list->selection().size() == 1; };
    const auto showPermissions = [this, list] { showPermissionsOf("User:" + list->selection().front().user); };
    QPushButton* add = ui::button("Add a user…", "addUser", "primary");
    list->addTools(
        ui::row({{table->addFilterBox("userFilter", "Filter by name"), 1},
                 table->addSelectionButton("What may this user do?", "userPermissions", showPermissions, isOne),
                 table->addSelectionButton(
                     "Change password…", "changePassword",
                     [this, list] { dialogs::setPassword(m_workspace, list->selection().front(), m_messages); }, isOne),
                 table->addSelectionButton(
                     "Delete…", "deleteUsers",
                     [this, list] { dialogs::deleteCredentials(m_workspace, list->selection(), m_messages); }),
                 add}));
    connect(add, &QPushButton::clicked, this,
            [this] { dialogs::setPassword(m_workspace, {{}, scramMechanisms.back()}, m_messages); });
    return list;
}

QWidget* AccessPage::buildQuotas()
{
    auto* list = new PolledList<QuotaRow, std::map<QString, Configs>>(m_workspace, m_workspace.quotas(), "quotas",
                                                                      "Client quotas", quotaColumns(),
                                                                      "No client has a quota.", quotaRows);
    DataTable* table = list->table();
    const auto change = [this, list] { dialogs::changeQuotas(m_workspace, list->selection(), m_messages); };
    QPushButton* add = ui::button("Add a quota…", "addQuota", "primary");
    list->addTools(ui::row(
        {{table->addFilterBox("quotaFilter", "Filter by user or client id"), 1},
         table->addSelectionButton("Change…", "changeQuotas", change),
         table->addSelectionButton("Remove…", "removeQuotas",
                                   [this, list] { dialogs::removeQuotas(m_workspace, list->selection(), m_messages); }),
         add}));
    connect(table, &DataTable::keyActivated, this, change);
    connect(add, &QPushButton::clicked, this, [this] { dialogs::addQuota(m_workspace, m_messages); });
    return list;
}

} // namespace topicscope
