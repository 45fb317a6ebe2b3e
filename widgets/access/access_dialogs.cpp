#include "widgets/access/access_dialogs.h"

#include "models/admin/access_plans.h"
#include "models/admin/config_plans.h"
#include "widgets/admin/config_dialog.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"

#include <QCheckBox>

namespace topicscope::dialogs {
namespace {

using Planner = BatchDialog::Planner;
using Fields = std::initializer_list<std::pair<const char*, QWidget*>>;

/// Lays the fields out two to a row, and opens the dialog with a preview that follows them.
void openWithFields(BatchDialog* dialog, Fields fields, const std::function<Result<Planner>()>& planner)
{
    const std::array forms{ui::form(), ui::form()};
    const auto edited = [=] { dialog->preview(planner()); };
    size_t count = 0;
    for (const auto& [label, field] : fields) {
        forms.at(count++ % 2)->addRow(label, field);
        if (auto* line = qobject_cast<QLineEdit*>(field)) {
            QObject::connect(line, &QLineEdit::textChanged, dialog, edited);
        } else if (auto* combo = qobject_cast<QComboBox*>(field)) {
            QObject::connect(combo, &QComboBox::currentIndexChanged, dialog, edited);
        } else if (auto* number = qobject_cast<QSpinBox*>(field)) {
            QObject::connect(number, &QSpinBox::valueChanged, dialog, edited);
        } else if (auto* box = qobject_cast<QCheckBox*>(field)) {
            QObject::connect(box, &QCheckBox::toggled, dialog, edited);
        }
    }
    dialog->body()->addLayout(ui::row({{forms[0], 1}, {forms[1], 1}}));
    dialog->openWith(planner());
}

QLineEdit* filledBox(const QString& name, const QString& placeholder, const QString& text)
{
    QLineEdit* box = ui::textBox(name, placeholder);
    box->setText(text);
    return box;
}

Result<Planner> aclAdding(const GatedCluster& cluster, const std::vector<Acl>& acls)
{
    if (acls.front().principal.isEmpty() || acls.front().resource.isEmpty()) {
        return invalid("Enter the user and the resource name.");
    }
    return std::bind_front(planAclChanges, cluster, acls, std::vector<Acl>());
}

} // namespace

void addAcl(Workspace& workspace, const QString& principal, Banner* messages)
{
    auto* dialog = new BatchDialog(messages->parentWidget(), workspace, "Add an ACL", "Add", "user", messages);
    QLineEdit* user = filledBox("principal", "User:name", principal);
    QComboBox* permission = ui::choices("permission", {"Allow", "Deny"}, "Allow");
    QComboBox* operation = ui::choices("operation", aclOperations, "Read");
    QComboBox* type = ui::choices("resourceType", aclResourceTypes, "Topic");
    QLineEdit* name = ui::textBox("resource", "A name, a prefix such as orders.*, or * for all");
    QLineEdit* host = filledBox("host", "* for all", "*");
    QObject::connect(type, &QComboBox::currentTextChanged, dialog, [=](const QString& text) {
        name->setText(text == "Cluster" ? "kafka-cluster" : "");
        name->setEnabled(text != "Cluster");
    });
    openWithFields(dialog,
                   {{"Principal", user},
                    {"From host", host},
                    {"Permission", permission},
                    {"Operation", operation},
                    {"Resource type", type},
                    {"Name", name}},
                   [=, cluster = workspace.cluster()] {
                       const NamePattern pattern = NamePattern::typed(name->text());
                       return aclAdding(cluster, {{asPrincipal(user->text()), host->text().trimmed(),
                                                   permission->currentIndex() == 0, operation->currentText(),
                                                   type->currentText(), pattern.name, pattern.prefixed}});
                   });
}

void grantRole(Workspace& workspace, const QString& principal, Banner* messages)
{
    auto* dialog = new BatchDialog(messages->parentWidget(), workspace, "Grant a role", "Grant", "user", messages);
    QLineEdit* user = filledBox("principal", "User:name", principal);
    QComboBox* role = ui::choices("role", {"May produce to", "May consume from"});
    QLineEdit* topic = ui::textBox("roleTopic", "A name, a prefix such as orders.*, or * for all");
    QLineEdit* group = ui::textBox("roleGroup", "For a consumer: a name or a prefix");
    QLineEdit* transactionalId = ui::textBox("roleTransactionalId", "For a producer with transactions");
    QLineEdit* host = filledBox("host", "* for all", "*");
    group->setEnabled(false);
    QObject::connect(role, &QComboBox::currentIndexChanged, dialog, [=](int index) {
        group->setEnabled(index == 1);
        transactionalId->setEnabled(index == 0);
    });
    openWithFields(dialog,
                   {{"Principal", user},
                    {"From host", host},
                    {"Role", role},
                    {"Topic", topic},
                    {"Consumer group", group},
                    {"Transactional id", transactionalId}},
                   [=, cluster = workspace.cluster()]() -> Result<Planner> {
                       const bool consumer = role->currentIndex() == 1;
                       const NamePattern other = NamePattern::typed((consumer ? group : transactionalId)->text());
                       if (consumer && other.name.isEmpty()) {
                           return invalid("Enter the user, the topic and the group.");
                       }
                       const QString who = asPrincipal(user->text());
                       const NamePattern what = NamePattern::typed(topic->text());
                       return aclAdding(cluster, consumer ? consumerAcls(who, host->text().trimmed(), what, other)
                                                          : producerAcls(who, host->text().trimmed(), what, other));
                   });
}

void deleteAcls(Workspace& workspace, const std::vector<Acl>& acls, Banner* messages)
{
    (new BatchDialog(messages->parentWidget(), workspace, "Delete " + format::counted(std::ssize(acls), "ACL"),
                     "Delete", "user", messages, "danger"))
        ->openWith(Planner(std::bind_front(planAclChanges, workspace.cluster(), std::vector<Acl>(), acls)));
}

void setPassword(Workspace& workspace, const ScramCredential& credential, Banner* messages)
{
    const bool adding = credential.user.isEmpty();
    auto* dialog =
        new BatchDialog(messages->parentWidget(), workspace, adding ? "Add a SCRAM user" : "Change a password",
                        "Set the password", "user", messages);
    QLineEdit* user = filledBox("userName", {}, credential.user);
    QComboBox* mechanism = ui::choices("mechanism", scramMechanisms, credential.mechanism);
    QLineEdit* password = ui::textBox("newPassword");
    QLineEdit* again = ui::textBox("newPasswordAgain");
    QSpinBox* iterations =
        ui::numberBox("iterations", leastScramIterations, mostScramIterations, credential.iterations);
    password->setEchoMode(QLineEdit::Password);
    again->setEchoMode(QLineEdit::Password);
    openWithFields(dialog,
                   {{"User", user},
                    {"Mechanism", mechanism},
                    {"Password", password},
                    {"Password again", again},
                    {"Iterations", iterations}},
                   [=, cluster = workspace.cluster()]() -> Result<Planner> {
                       if (password->text() != again->text()) {
                           return invalid("Type the same password twice.");
                       }
                       return std::bind_front(
                           planPassword, cluster,
                           ScramCredential{user->text().trimmed(), mechanism->currentText(), iterations->value()},
                           password->text());
                   });
}

void deleteCredentials(Workspace& workspace, const std::vector<ScramCredential>& credentials, Banner* messages)
{
    (new BatchDialog(messages->parentWidget(), workspace,
                     "Delete " + format::counted(std::ssize(credentials), "SCRAM password"), "Delete", "user", messages,
                     "danger"))
        ->openWith(Planner(std::bind_front(planCredentialDeletion, workspace.cluster(), credentials)));
}

void addQuota(Workspace& workspace, Banner* messages)
{
    auto* dialog = new ConfigDialog(messages->parentWidget(), workspace, Scope::Quota, "Add a quota", messages);
    const std::map<QString, QLineEdit*> boxes{{"user", ui::textBox("quotaUser")},
                                              {"client-id", ui::textBox("quotaClient")},
                                              {"ip", ui::textBox("quotaAddress")}};
    QBoxLayout* row = ui::row({});
    for (const auto& [type, caption] :
         {std::pair{"user", "User"}, {"client-id", "Client id"}, {"ip", "Or an IP address"}}) {
        boxes.at(type)->setPlaceholderText("A name, or * for the default");
        row->addWidget(ui::captioned(caption, boxes.at(type)), 1);
        QObject::connect(boxes.at(type), &QLineEdit::textChanged, dialog, &ConfigDialog::edited);
    }
    dialog->form()->insertRow(0, row);
    dialog->openOn(
        [boxes]() -> Result<QStringList> {
            QuotaEntity entity;
            for (const auto& [type, box] : boxes) {
                if (const QString name = box->text().trimmed(); !name.isEmpty()) {
                    entity.parts[type] = name == "*" ? std::nullopt : std::optional(name);
                }
            }
            return entity.parts.empty() ? Result<QStringList>(invalid("Enter a user, a client id or both."))
                                        : QStringList{entity.name()};
        },
        "producer_byte_rate");
    boxes.at("user")->setFocus();
}

void changeQuotas(Workspace& workspace, const std::vector<QuotaRow>& rows, Banner* messages)
{
    if (rows.empty()) {
        return;
    }
    QStringList entities;
    std::ranges::transform(rows, std::back_inserter(entities), &QuotaRow::entity);
    (new ConfigDialog(messages->parentWidget(), workspace, Scope::Quota, "Change a quota", messages))
        ->openOn([entities] { return entities; }, rows.front().name, rows.front().value);
}

void removeQuotas(Workspace& workspace, const std::vector<QuotaRow>& rows, Banner* messages)
{
    std::map<QString, ConfigChanges> removed;
    for (const QuotaRow& row : rows) {
        removed[row.entity][row.name] = std::nullopt;
    }
    (new BatchDialog(messages->parentWidget(), workspace, "Remove " + format::counted(std::ssize(rows), "quota"),
                     "Remove", "client", messages))
        ->openWith(Planner(std::bind_front(planConfigChanges, workspace.cluster(), Scope::Quota, updatesOf(removed))));
}

} // namespace topicscope::dialogs
