#include "widgets/messages/format_picker.h"

#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/file_dialogs.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace topicscope {
namespace {

bool hasSchemaDialog(Format format)
{
    return format >= Format::Avro && format <= Format::JsonSchema;
}

} // namespace

FormatPicker::FormatPicker(const QString& name, bool hasRegistry, const QString& automatic)
    : m_hasRegistry(hasRegistry), m_formats(ui::comboBox(name))
{
    m_formats->addItems(formatTitles);
    m_formats->setItemText(0, automatic);
    m_formats->setMaxVisibleItems(20);
    m_formats->setMinimumContentsLength(9);
    m_formats->setAccessibleName("Format");
    ui::fill(this, ui::row({m_formats}), 0);
    connect(m_formats, &QComboBox::currentIndexChanged, this, &FormatPicker::pick);
    // Choosing the same format again reopens its schema dialog.
    connect(m_formats, &QComboBox::activated, this, [this](int index) {
        if (hasSchemaDialog(m_choice.format) && index == static_cast<int>(m_choice.format) && !findChild<QDialog*>()) {
            askForSchema(m_choice.format);
        }
    });
}

void FormatPicker::setChoice(const FormatChoice& choice)
{
    m_choice = choice;
    const QSignalBlocker blocker(m_formats);
    m_formats->setCurrentIndex(static_cast<int>(choice.format));
    const QString source = choice.schemaFile.isEmpty() ? "From the schema registry" : choice.schemaFile;
    m_formats->setToolTip(hasSchemaDialog(choice.format)
                              ? format::tooltip(source + "\nChoose the format again to change the schema.")
                              : "");
}

void FormatPicker::pick(int index)
{
    if (const FormatChoice choice{static_cast<Format>(index)}; hasSchemaDialog(choice.format)) {
        askForSchema(choice.format);
    } else {
        setChoice(choice);
        emit changed();
    }
}

void FormatPicker::askForSchema(Format format)
{
    auto* dialog =
        new ChangeDialog(this, formatTitles[static_cast<int>(format)] + ": choose the schema", "Use this schema");
    const FormatChoice before = m_choice.format == format ? m_choice : FormatChoice();
    QLineEdit* file = ui::textBox("schemaFile", m_hasRegistry ? "None: ask the schema registry"
                                                              : "The connection has no schema registry");
    QLineEdit* message = ui::textBox("schemaMessage", "Default: the first type, or the type that the record names");
    QLineEdit* subject = ui::textBox("schemaSubject", "TOPIC-key or TOPIC-value");
    file->setText(before.schemaFile);
    message->setText(before.message);
    subject->setText(before.subject);
    file->setAccessibleName("Schema file");
    QPushButton* browse = ui::button("Browse…", "browseSchema");
    connect(browse, &QPushButton::clicked, dialog, [dialog, file] {
        ui::askOpenPath(dialog, "Schemas (*.avsc *.proto *.json);;All files (*)",
                        [file](const QString& path) { file->setText(path); });
    });
    QFormLayout* form = ui::form();
    dialog->body()->addLayout(form);
    form->addRow("Schema file", ui::row({{file, 1}, browse}));
    form->addRow("Message type", message);
    form->addRow("Subject, for writing", subject);
    form->setRowVisible(message, format == Format::Protobuf);
    form->setRowVisible(subject, m_hasRegistry);
    const auto typed = [=] {
        const QString path = file->text().trimmed();
        return FormatChoice{format, path.isEmpty() ? path : QFileInfo(path).absoluteFilePath(),
                            message->text().trimmed(), subject->text().trimmed()};
    };
    connect(dialog, &QDialog::finished, this, [this, typed](int result) {
        setChoice(result == QDialog::Accepted ? typed() : m_choice);
        if (result == QDialog::Accepted) {
            emit changed();
        }
    });
    dialog->openLocally([typed, hasRegistry = m_hasRegistry]() -> ChangeDialog::Change {
        return [choice = typed(), hasRegistry](const std::stop_token&) {
            return hasRegistry && choice.schemaFile.isEmpty() ? Result<>()
                                                              : Codec::open(choice).map([](const auto&) {});
        };
    });
}

} // namespace topicscope
