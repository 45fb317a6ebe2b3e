#include "widgets/schemas/schema_dialogs.h"

#include "models/base/bytes.h"
#include "models/base/format.h"
#include "models/formats/schema_registry.h"
#include "models/formats/subject_changes.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/file_dialogs.h"

#include <QComboBox>

namespace topicscope::dialogs {
namespace {

void readSubjectsAfter(ChangeDialog* dialog, Workspace& workspace)
{
    QObject::connect(dialog, &ChangeDialog::failed, &workspace, [&workspace] { workspace.subjects().refresh(); });
}

Result<> checkEditable(const SubjectVersion& schema)
{
    if (std::ssize(schema.text) > shownSchemaCharacters) {
        return invalid(QString("The schema is longer than this editor's limit of %1 characters.")
                           .arg(format::count(shownSchemaCharacters)),
                       "Register it with topicscope-cli schemas.");
    }
    return {};
}

class RegisterDialog : public ChangeDialog {
public:
    RegisterDialog(QWidget* parent, Workspace& workspace, const SubjectVersion& start, const SchemaChanged& done)
        : ChangeDialog(parent,
                       start.subject.isEmpty() ? "Register a new subject" : "Register a version of " + start.subject,
                       "Register"),
          m_registry(workspace.registry()), m_subject(ui::textBox("subjectName", "Such as orders-value")),
          m_type(ui::choices("schemaType", Schema::typeNames, Schema::typeNames[static_cast<int>(start.type)])),
          m_references(ui::textBox("schemaReferences", "None. Or NAME=SUBJECT:VERSION, with semicolons between them")),
          m_text(new CodeBox("newSchema", "The schema")), m_verdict(new Banner("compatibilityVerdict", false))
    {
        widen(100);
        ignoreEnter();
        QStringList references;
        std::ranges::transform(start.references, std::back_inserter(references), &SchemaReference::text);
        m_references->setText(references.join("; "));
        m_subject->setText(start.subject);
        m_subject->setReadOnly(!start.subject.isEmpty());
        m_text->setFixedHeight(fontMetrics().height() * 15);
        layOut();
        showSchema(checkEditable(start).map(
            [&] { return SubjectVersion{.type = start.type, .text = start.readableText().toStdString()}; }));

        const auto edited = [this] {
            m_checking.cancel();
            m_verdict->hide();
        };
        connect(m_text, &QPlainTextEdit::textChanged, this, edited);
        connect(m_subject, &QLineEdit::textChanged, this, edited);
        connect(m_references, &QLineEdit::textChanged, this, edited);
        connect(m_type, &QComboBox::currentIndexChanged, this, [this](int type) {
            m_text->showText(ui::exactText(*m_text), syntaxOf(static_cast<Schema::Type>(type)));
        });
        const auto registered = std::make_shared<SubjectVersion>();
        connect(this, &QDialog::accepted, this, [=] { done(registered->subject, registeredText(*registered)); });
        readSubjectsAfter(this, workspace);
        openFor([this, registered, cluster = workspace.cluster()] {
            return typed().map([&](const SubjectVersion& schema) -> Change {
                return [cluster, registry = m_registry, schema, registered](const std::stop_token& stop) {
                    return topicscope::registerSchema(cluster.gate(), registry->client(), schema, stop)
                        .map([&](const SubjectVersion& stored) { *registered = stored; });
                };
            });
        });
        if (m_subject->isReadOnly()) {
            m_subject->deselect();
            m_text->setFocus();
        }
    }

private:
    void layOut()
    {
        QPushButton* load = ui::button("Load a file…", "loadSchema", "segment");
        QPushButton* check = ui::button("Check compatibility", "checkCompatibility", "segment");
        for (QPushButton* button : {load, check}) {
            button->setAutoDefault(false);
        }
        body()->addLayout(ui::row({{ui::captioned("Subject", m_subject), 1}, ui::captioned("Type", m_type)}));
        body()->addWidget(m_text);
        body()->addWidget(ui::captioned("References", m_references));
        body()->addLayout(ui::row({load, check, {}}));
        body()->addWidget(m_verdict);
        connect(check, &QPushButton::clicked, this, &RegisterDialog::check);
        connect(load, &QPushButton::clicked, this, [this] {
            ui::askOpenPath(this, "Schemas (*.avsc *.proto *.json);;All files (*)",
                            [this](const QString& path) { loadFile(path); });
        });
    }

    void loadFile(const QString& path)
    {
        m_checking.run(
            [path](const std::stop_token&) {
                return readSchemaFile(path).and_then([](const std::string& text) {
                    SubjectVersion schema{.type = guessSchemaType(text), .text = text};
                    return checkEditable(schema).map([&] { return std::move(schema); });
                });
            },
            [this](const Result<SubjectVersion>& schema) { showSchema(schema); });
    }

    void showSchema(const Result<SubjectVersion>& schema)
    {
        if (schema) {
            m_type->setCurrentIndex(static_cast<int>(schema->type));
            m_text->showText(toText(schema->text), syntaxOf(schema->type));
        } else {
            m_verdict->showError(schema.error());
            fitHeight();
        }
    }

    [[nodiscard]] Result<SubjectVersion> typed() const
    {
        if (m_subject->text().trimmed().isEmpty() || m_text->document()->isEmpty()) {
            return invalid("Enter a subject, and write or load its schema.");
        }
        return SchemaReference::parseAll(m_references->text().split(';'))
            .map([this](const std::vector<SchemaReference>& references) {
                return SubjectVersion{.subject = m_subject->text().trimmed(),
                                      .type = static_cast<Schema::Type>(m_type->currentIndex()),
                                      .text = ui::exactText(*m_text).toStdString(),
                                      .references = references};
            });
    }

    void check()
    {
        m_verdict->showMessage(Tone::Normal, "Asking the registry…");
        fitHeight();
        m_checking.run(
            [registry = m_registry, schema = typed()](const std::stop_token& stop) {
                return schema.and_then(
                    [&](const SubjectVersion& valid) { return checkNewVersion(registry->client(), valid, stop); });
            },
            [this](const Result<CompatibilityVerdict>& verdict) {
                if (verdict) {
                    m_verdict->showMessage(verdict->compatible ? Tone::Good : Tone::Warning,
                                           verdict->compatible ? "Compatible. Nothing is registered yet."
                                                               : "Not compatible.",
                                           verdict->reasons.join('\n').left(600));
                } else {
                    m_verdict->showError(verdict.error());
                }
                fitHeight();
            });
    }

    std::shared_ptr<SchemaRegistry> m_registry;
    QLineEdit* m_subject;
    QComboBox* m_type;
    QLineEdit* m_references;
    CodeBox* m_text;
    Banner* m_verdict;
    Task m_checking;
};

QString meaningOfLevel(const QString& level)
{
    const QMap<QString, QString> meanings{
        {"BACKWARD", "A new version must read the records of %1. Upgrade consumers first."},
        {"FORWARD", "The records of a new version must be readable by %1. Upgrade producers first."},
        {"FULL", "A new version and %1 must each read the other's records."}};
    const QString meaning = meanings.value(level.section('_', 0, 0));
    return meaning.isEmpty()
               ? "Nothing is checked, so a new version may break every consumer."
               : meaning.arg(level.endsWith("TRANSITIVE") ? "every earlier version" : "the latest version");
}

} // namespace

void registerSchema(QWidget* parent, Workspace& workspace, const SubjectVersion& start, const SchemaChanged& done)
{
    new RegisterDialog(parent, workspace, start, done);
}

void setCompatibility(QWidget* parent, Workspace& workspace, const SubjectDetails& details, const SchemaChanged& done)
{
    const QString subject = details.schema.subject;
    auto* dialog = new ChangeDialog(parent, "Set the compatibility", "Set compatibility");
    QComboBox* level =
        ui::choices("compatibilityLevel", compatibilityLevels, details.compatibility.value_or(Compatibility()).level);
    QLabel* meaning = ui::note(meaningOfLevel(level->currentText()));
    QObject::connect(level, &QComboBox::currentTextChanged, meaning,
                     [meaning](const QString& chosen) { meaning->setText(meaningOfLevel(chosen)); });
    QFormLayout* form = ui::form();
    form->addRow("Subject", ui::shrinkable(ui::label(subject)));
    form->addRow("Current level", ui::label(details.compatibility ? details.compatibility->text() : "unknown"));
    form->addRow("New level", level);
    meaning->setMinimumHeight(2 * meaning->fontMetrics().lineSpacing());
    dialog->body()->addLayout(form);
    dialog->body()->addWidget(meaning);
    QObject::connect(dialog, &QDialog::accepted, dialog, [=] {
        done(subject, QString("The compatibility of %1 is now %2.").arg(subject, level->currentText()));
    });
    readSubjectsAfter(dialog, workspace);
    dialog->openFor([=, cluster = workspace.cluster(), registry = workspace.registry()]() -> ChangeDialog::Change {
        return [cluster, registry, subject, chosen = level->currentText()](const std::stop_token& stop) {
            return topicscope::setCompatibility(cluster.gate(), registry->client(), subject, chosen, stop);
        };
    });
}

void deleteSchemas(QWidget* parent, Workspace& workspace, const SubjectDetails& details, const SchemaChanged& done)
{
    const QString subject = details.schema.subject;
    const int version = details.schema.version;
    const QString whole = "The whole subject, with " + format::counted(details.versions.size(), "version");
    auto* dialog = new ChangeDialog(parent, "Delete from " + subject, "Delete", "danger");
    QComboBox* scope = ui::choices("deletionScope", details.versions.size() == 1
                                                        ? QStringList{whole}
                                                        : QStringList{QString("Only version %1").arg(version), whole});
    scope->setAccessibleName("What to delete");
    dialog->body()->addWidget(scope);
    const QString topic = topicNamedBy(subject);
    dialog->warn(workspace.metadata().find(topic) ? QString("The topic %1 uses this subject.").arg(topic)
                                                  : "Clients may depend on this subject.",
                 deletionEffect(workspace.registry()->client()));
    dialog->requireTyping(subject);
    QObject::connect(dialog, &QDialog::accepted, dialog, [=] {
        const bool gone = scope->currentText() == whole;
        done(gone ? QString() : subject,
             "Deleted " + (gone ? "" : QString("version %1 of ").arg(version)) + subject + '.');
    });
    readSubjectsAfter(dialog, workspace);
    dialog->openFor([=, cluster = workspace.cluster(), registry = workspace.registry()]() -> ChangeDialog::Change {
        return
            [cluster, registry, subject, only = scope->currentText() == whole ? std::nullopt : std::optional(version)](
                const std::stop_token& stop) {
                return topicscope::deleteSchemas(cluster.gate(), registry->client(), subject, only, stop)
                    .map([](const QList<int>&) {});
            };
    });
}

} // namespace topicscope::dialogs
