#include "widgets/messages/field_editor.h"

#include "models/base/bytes.h"
#include "models/formats/json.h"
#include "widgets/messages/code_box.h"
#include "widgets/messages/format_picker.h"
#include "widgets/shared/controls.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>

namespace topicscope {
namespace {

constexpr size_t mostEditedBytes = 500'000;

} // namespace

Result<OwnedBytes> FieldEditor::Content::encode(const QString& subject, const std::shared_ptr<SchemaRegistry>& registry,
                                                const std::stop_token& stop) const
{
    if (!text || untouched) {
        return text ? original : std::nullopt;
    }
    return Codec::open(format, subject, registry).and_then([&](const auto& codec) {
        return codec->encode(*text, original, stop);
    });
}

FieldEditor::FieldEditor(const QString& name, const FormatChoice& format, bool hasRegistry)
    : m_null(new QCheckBox("Null")), m_format(new FormatPicker("send" + name + "Format", hasRegistry, "As typed")),
      m_note(ui::shrinkable(ui::mutedLabel())), m_text(new CodeBox("send" + name, name))
{
    m_null->setObjectName("null" + name);
    m_format->setChoice(format);
    m_text->setPlaceholderText("Empty: zero bytes");
    QBoxLayout* all = ui::column({ui::row({ui::heading(name), {m_note, 1}, m_null, m_format}), {m_text, 1}});
    all->setSpacing(4);
    ui::fill(this, all, 0);
    connect(m_null, &QCheckBox::toggled, this, [this](bool null) {
        m_text->setPlaceholderText(null ? "Null. Type to give it content." : "Empty: zero bytes");
        if (null) {
            m_text->selectAll();
            m_text->textCursor().removeSelectedText();
        }
        emit changed();
    });
    connect(m_text, &QPlainTextEdit::textChanged, this, [this] {
        m_null->setChecked(m_null->isChecked() && m_text->document()->isEmpty());
        emit changed();
    });
    connect(m_format, &FormatPicker::changed, this, &FieldEditor::changeFormat);
}

void FieldEditor::setNull(bool null)
{
    m_null->setChecked(null);
}

void FieldEditor::load(const OwnedBytes& bytes, const Codec& codec)
{
    m_original = bytes;
    setNull(!bytes);
    if (bytes) {
        const Format format = codec.editedAs(*bytes);
        m_format->setChoice(format == codec.choice().format ? codec.choice() : FormatChoice{format});
        const Codec hex(Format::Hex);
        showBytes(format == Format::Hex ? hex : codec);
    }
}

void FieldEditor::showBytes(const Codec& codec)
{
    const std::string decoded = codec.decode(*m_original)->text;
    // Indenting would change the bytes, except in a binary format, which re-encodes the text anyway.
    const bool binary = m_format->choice().format == Format::Avro || m_format->choice().format == Format::Protobuf;
    const bool editable = decoded.size() <= mostEditedBytes;
    QString text;
    if (editable) {
        text = toText(binary ? indented(decoded) : decoded);
    }
    m_text->setReadOnly(!editable);
    m_text->setPlaceholderText(editable ? "Empty: zero bytes" : "Too large to edit. It is sent as it is.");
    m_text->showText(text, editable && Json::parse(decoded));
    m_shown = ui::exactText(*m_text);
    m_shownAs = m_format->choice();
    const QString warning =
        codec.decode(*m_original)->warning.isEmpty() ? "" : "An edit drops the fields that the schema lacks.";
    ui::showCell(
        m_note, {m_shown != text ? "An edit turns its line endings into LF; Hex keeps them." : warning, Tone::Warning});
}

void FieldEditor::changeFormat()
{
    // Until it is edited, the original is shown anew in any format that it fits.
    if (const Codec codec(m_format->choice().format);
        m_original && !m_null->isChecked() && ui::exactText(*m_text) == m_shown && !codec.choice().needsSchema() &&
        codec.editedAs(*m_original) == codec.choice().format) {
        showBytes(codec);
    }
    emit changed();
}

bool FieldEditor::untouched() const
{
    return m_original && ui::exactText(*m_text) == m_shown && (m_format->choice() == m_shownAs || m_text->isReadOnly());
}

FieldEditor::Content FieldEditor::content() const
{
    return {m_null->isChecked() ? OwnedBytes() : ui::exactText(*m_text).toStdString(), m_format->choice(), m_original,
            untouched()};
}

} // namespace topicscope
