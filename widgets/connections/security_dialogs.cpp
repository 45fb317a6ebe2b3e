#include "widgets/connections/security_dialogs.h"

#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/file_dialogs.h"

#include <QComboBox>
#include <QTabBar>
#include <QTabWidget>

namespace topicscope {
namespace {

using Type = SettingKind::Type;

/// The services beside the brokers, in the order of their tabs.
const QList serviceUses{SettingKind::Use::Registry, SettingKind::Use::Connect};

QLineEdit* fieldFor(const SettingKind& kind, const QString& value)
{
    QLineEdit* box = ui::textBox(kind.key, kind.hint);
    box->setAccessibleName(kind.label);
    box->setToolTip(kind.key);
    box->setEchoMode(kind.type == Type::Secret ? QLineEdit::Password : QLineEdit::Normal);
    box->setMaxLength(1 << 20);
    box->setText(value);
    return box;
}

QStringList choiceLabels(const SettingKind& kind)
{
    if (kind.key == tokenSourceKey) {
        return {"An OIDC endpoint", "AWS, for MSK's IAM", "gcloud, for Google's managed Kafka", "az, for Azure Entra",
                "A file"};
    }
    return kind.choices.front() == "https" ? QStringList{"On", "Off (unsafe)"} : kind.choices;
}

/// Has a row for each kind of setting, and shows only the rows that apply.
class SecurityDialog : public ChangeDialog {
public:
    SecurityDialog(QWidget* parent, const Profile& profile)
        : ChangeDialog(parent, "Security", "Use these settings"), m_kind(profile.kind), m_settings(profile.settings)
    {
        widen(80);
        auto* tabs = new QTabWidget;
        tabs->setObjectName("securityTabs");
        const std::array forms{ui::form(), ui::form(), ui::form()};
        tabs->addTab(ui::panel(forms[0], ui::gap), "Brokers");
        tabs->addTab(ui::panel(forms[1], ui::gap), "Schema registry");
        tabs->addTab(ui::panel(forms[2], ui::gap), "Kafka Connect");
        if (m_kind == ClusterKind::Pulsar) {
            tabs->tabBar()->hide();
            // The Tab key would get stuck on the hidden tab bar.
            tabs->setFocusPolicy(Qt::NoFocus);
        }
        for (const SettingKind& kind : settingKinds()) {
            QFormLayout* form = forms.at(serviceUses.indexOf(kind.use) + 1);
            m_rows.push_back({&kind, form, form->rowCount()});
            form->addRow(kind.label, editorFor(kind));
        }
        body()->addWidget(tabs);
        body()->addWidget(ui::note("Secrets are saved only in the desktop's keychain. Without a keychain, Topicscope "
                                   "asks for them each time you connect."));
        showRows();
    }

    [[nodiscard]] Settings applicable() const
    {
        Settings used = m_settings;
        used.removeIf([this](const auto& entry) { return !findSettingKind(entry.key())->applies(m_kind, m_settings); });
        return used;
    }

private:
    struct Row {
        const SettingKind* kind;
        QFormLayout* form;
        int index;
    };

    QWidget* editorFor(const SettingKind& kind)
    {
        if (kind.type == Type::Choice) {
            QComboBox* box = ui::comboBox(kind.key);
            box->addItems(choiceLabels(kind));
            box->setCurrentIndex(static_cast<int>(kind.choices.indexOf(settingOf(m_settings, kind.key))));
            connect(box, &QComboBox::currentIndexChanged, this, [this, &kind](int index) {
                m_settings.insert(kind.key, kind.choices[index]);
                showRows();
            });
            return box;
        }
        QLineEdit* box = fieldFor(kind, m_settings.value(kind.key));
        connect(box, &QLineEdit::textChanged, this, [this, &kind](const QString& text) {
            m_settings.insert(kind.key, kind.type == Type::Secret ? text : text.trimmed());
            if (m_settings[kind.key].isEmpty()) {
                m_settings.remove(kind.key);
            }
        });
        if (kind.type != Type::File) {
            return box;
        }
        QPushButton* browse = ui::button("Browse…", kind.key + ":browse");
        browse->setAutoDefault(false);
        connect(browse, &QPushButton::clicked, this, [this, box] {
            ui::askOpenPath(this, "All files (*)", [box](const QString& path) { box->setText(path); });
        });
        return ui::panel(ui::row({{box, 1}, browse}));
    }

    void showRows()
    {
        for (const auto& [kind, form, index] : m_rows) {
            // PEM text only ever comes from an imported file, and the connection's form has the namespaces and
            // Connect's URL.
            form->setRowVisible(index, kind->applies(m_kind, m_settings) && kind->key != "pulsar.namespaces" &&
                                           kind->key != connectUrlKey &&
                                           (!kind->key.endsWith(".pem") || m_settings.contains(kind->key)));
            form->activate();
        }
        findChild<QTabWidget*>()->updateGeometry();
        fitHeight();
    }

    ClusterKind m_kind;
    Settings m_settings;
    std::vector<Row> m_rows;
};

} // namespace

void editSecurity(QWidget* parent, const Profile& profile, const std::function<void(const Settings&)>& done)
{
    auto* dialog = new SecurityDialog(parent, profile);
    QObject::connect(dialog, &QDialog::accepted, dialog, [dialog, done] { done(dialog->applicable()); });
    dialog->openFor([dialog] {
        return checkSettings(dialog->applicable()).map([](const Settings&) -> ChangeDialog::Change {
            return [](const std::stop_token&) { return Result<>(); };
        });
    });
}

void askForSecrets(QWidget* parent, const Profile& profile, const std::function<void(const Profile&)>& done)
{
    auto* dialog = new ChangeDialog(parent, "Log in to " + profile.name, "Connect");
    QFormLayout* form = ui::form();
    QList<QLineEdit*> fields;
    for (const SettingKind* kind : profile.secretsToAskFor()) {
        QLineEdit* field = fields.emplace_back(fieldFor(*kind, {}));
        field->setPlaceholderText({});
        form->addRow(QStringList{"Registry: ", "Connect: "}.value(serviceUses.indexOf(kind->use)) + kind->label, field);
    }
    dialog->body()->addWidget(ui::note(profile.securityText() + ", at " + profile.serversWithTunnel()));
    dialog->body()->addLayout(form);
    QObject::connect(dialog, &QDialog::accepted, dialog, [fields, profile, done] {
        Profile whole = profile;
        for (const QLineEdit* field : fields) {
            whole.settings.insert(field->objectName(), field->text());
        }
        done(whole);
    });
    dialog->openFor({});
}

} // namespace topicscope
