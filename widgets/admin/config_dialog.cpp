#include "widgets/admin/config_dialog.h"

#include "models/admin/config_plans.h"
#include "models/cluster/config_units.h"
#include "widgets/shared/controls.h"

#include <QCheckBox>
#include <QCompleter>

namespace topicscope {
namespace {

QString typeableValue(const QString& key, const QString& value)
{
    const QString inUnits = configInUnits(key, value);
    return parseConfigValue(key, inUnits) == value ? inUnits : value;
}

} // namespace

ConfigDialog::ConfigDialog(QWidget* parent, Workspace& workspace, Scope scope, const QString& title, Banner* messages)
    : BatchDialog(parent, workspace, title, "Apply", scopeNames[static_cast<int>(scope)], messages),
      m_cluster(workspace.cluster()), m_scope(scope), m_form(ui::form()), m_key(ui::comboBox("configKey")),
      m_value(ui::textBox("value")),
      m_remove(new QCheckBox(scope == Scope::Quota ? "Remove the quota" : "Go back to the inherited value")),
      m_hint(ui::note({}, "valueHint"))
{
    m_key->setEditable(true);
    m_key->setInsertPolicy(QComboBox::NoInsert);
    m_key->completer()->setCompletionMode(QCompleter::PopupCompletion);
    m_key->completer()->setFilterMode(Qt::MatchContains);
    m_key->lineEdit()->setPlaceholderText("Type a part of the key");
    m_value->setAccessibleName("Value");
    m_remove->setObjectName("inherit");
    m_form->addRow("Key", m_key);
    m_form->addRow("Value", ui::row({{m_value, 1}, m_remove}));
    m_form->addRow(QString(), m_hint);
    body()->addLayout(m_form);
}

void ConfigDialog::openOn(Subjects subjects, const QString& key, const std::optional<QString>& value)
{
    m_subjects = std::move(subjects);
    m_key->setCurrentText(key);
    offerKeys({});
    m_value->setText(typeableValue(key, value.value_or("")));
    openWith(invalid("Choose a key, and enter its value."));
    connect(m_key, &QComboBox::currentTextChanged, this, &ConfigDialog::showValueOfKey);
    connect(m_value, &QLineEdit::textChanged, this, &ConfigDialog::edited);
    connect(m_remove, &QCheckBox::toggled, this, &ConfigDialog::edited);
    edited();
    if (key.isEmpty()) {
        m_key->setFocus();
    } else {
        m_value->setFocus();
        m_value->selectAll();
    }
    if (const auto names = m_subjects(); names && !names->isEmpty()) {
        m_reading.run(
            [cluster = m_cluster, scope = m_scope, first = names->front()](const std::stop_token& stop) {
                return cluster->configEditor(scope)->readConfigs({first}, stop).front();
            },
            // The preview tells of a failure.
            [this](const Result<Configs>& configs) {
                offerKeys(configs.value_or(Configs()));
                if (m_value->text().isEmpty()) {
                    showValueOfKey();
                }
            });
    }
}

void ConfigDialog::offerKeys(const Configs& configs)
{
    m_present = configs;
    QStringList keys;
    for (const ConfigEntry& entry : configs) {
        if (!entry.readOnly) {
            keys.append(entry.name);
        }
    }
    keys.sort();
    keys = m_cluster->configEditor(m_scope)->commonKeys() + keys;
    keys.removeDuplicates();
    const QSignalBlocker blocker(m_key);
    const QString typed = m_key->currentText();
    m_key->clear();
    m_key->addItems(keys);
    m_key->setCurrentIndex(static_cast<int>(keys.indexOf(typed)));
    m_key->setEditText(typed);
}

void ConfigDialog::showValueOfKey()
{
    const ConfigEntry* entry = findConfig(m_present, m_key->currentText().trimmed());
    // A value that the user has typed stays.
    if (!m_value->isModified() && m_value->isEnabled()) {
        m_value->setText(entry ? typeableValue(entry->name, entry->value.value_or("")) : QString());
    }
    edited();
}

void ConfigDialog::edited()
{
    const QString key = m_key->currentText().trimmed();
    const ConfigEntry* entry = findConfig(m_present, key);
    const bool secret = isSecretKey(key) || (entry && entry->sensitive);
    if (!secret && m_value->echoMode() == QLineEdit::Password) {
        const QSignalBlocker blocker(m_value);
        m_value->clear();
    }
    m_value->setEchoMode(secret ? QLineEdit::Password : QLineEdit::Normal);
    m_value->setDisabled(m_remove->isChecked());
    m_hint->setText(m_cluster->configEditor(m_scope)->valueHint(key));
    const auto value = m_remove->isChecked() ? std::nullopt : std::optional(m_value->text());
    if (key.isEmpty() || value == QString()) {
        const bool mayBeList = m_scope == Scope::Topic || m_scope == Scope::Broker;
        const QString request = mayBeList ? "Enter the value. For an empty list, enter []." : "Enter the value.";
        preview(invalid(key.isEmpty() ? "Choose a key, and enter its value." : request));
        return;
    }
    preview(m_subjects().map([&](const QStringList& names) -> Planner {
        return [cluster = m_cluster, scope = m_scope, names, key, value](const std::stop_token& stop) {
            return planTypedConfigs(cluster, scope, names, {{key, value}}, stop);
        };
    }));
}

} // namespace topicscope
