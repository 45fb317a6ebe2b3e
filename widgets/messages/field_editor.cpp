#include "widgets/messages/field_editor.h"

#include "models/base/bytes.h"
#include "models/formats/json.h"
#include "widgets/messages/format_picker.h"
#include "widgets/shared/code_box.h"
#include "widgets/shared/controls.h"

#include <QCheckBox>

namespace topicscope {
namespace {

constexpr size_t mostEditedBytes = 500'000;

Bytes bytesOf(const Record* record, Part part)
{
    if (!record) {
        return std::nullopt;
    }
    return part == Part::Key ? record->key : record->value;
}

QString titleOf(Part part)
{
    return part == Part::Key ? "Key" : "Value";
}

} // namespace

Result<OwnedBytes> FieldEditor::Content::encode(const std::stop_token& stop) const
{
    const Bytes before = bytesOf(original.get(), slot.part);
    if (!text || untouched) {
        return text ? OwnedBytes(before) : std::nullopt;
    }
    std::vector<HeaderView> headers;
    return Codec::open(format, slot, sources)
        .and_then([&](const auto& codec) {
            return codec->encode(*text, before, stop, original ? original->view(headers) : RecordView());
        })
        .map_error([this](Error error) {
            error.summary.prepend(titleOf(slot.part) + ": ");
            return error;
        });
}

FieldEditor::Opened FieldEditor::Opened::of(const Record& record, Part part, const Codec& codec)
{
    const Bytes bytes = bytesOf(&record, part);
    if (!bytes) {
        return {codec.choice()};
    }
    std::vector<HeaderView> headers;
    const RecordView view = record.view(headers);
    const Format format = codec.editedAs(*bytes, view);
    const std::string text = format == Format::Hex ? toHex(*bytes) : codec.decode(*bytes, view)->text;
    Opened opened{format == codec.choice().format ? codec.choice() : FormatChoice{format}};
    opened.editable = text.size() <= mostEditedBytes && !format::hasPiledMarks(toText(text));
    if (opened.editable) {
        opened.json = Json::parseLossily(text).has_value();
        // Indenting would change the bytes, except in a binary format, which encodes the text anew anyway.
        const bool binary = format >= Format::MessagePack && format <= Format::Protobuf;
        opened.text = toText(binary && opened.json ? indented(text) : text);
    }
    return opened;
}

FieldEditor::FieldEditor(Slot slot, SchemaSources sources)
    : m_slot(std::move(slot)), m_sources(std::move(sources)), m_null(new QCheckBox("Null")),
      m_format(new FormatPicker("send" + titleOf(m_slot.part) + "Format", m_sources.registry != nullptr, "As typed")),
      m_note(ui::shrinkable(ui::mutedLabel())), m_text(new CodeBox("send" + titleOf(m_slot.part), titleOf(m_slot.part)))
{
    m_null->setObjectName("null" + titleOf(m_slot.part));
    m_text->setPlaceholderText("Empty: zero bytes");
    QBoxLayout* all =
        ui::column({ui::row({ui::heading(titleOf(m_slot.part)), {m_note, 1}, m_null, m_format}), {m_text, 1}});
    all->setSpacing(4);
    ui::fill(this, all, 0);
    connect(m_null, &QCheckBox::toggled, this, [this](bool null) {
        m_text->setPlaceholderText(null ? "Null. Type here to add content." : "Empty: zero bytes");
        if (null) {
            m_filling.cancel();
            m_text->selectAll();
            m_text->textCursor().removeSelectedText();
        }
        emit changed();
    });
    connect(m_text, &QPlainTextEdit::textChanged, this, [this] {
        m_null->setChecked(m_null->isChecked() && m_text->document()->isEmpty());
        emit changed();
    });
    connect(m_format, &FormatPicker::changed, this, [this] {
        m_formatPicked = true;
        changeFormat();
    });
}

void FieldEditor::setNull(bool null)
{
    m_null->setChecked(null);
}

bool FieldEditor::formatWasPicked() const
{
    return m_formatPicked;
}

void FieldEditor::startIn(const FormatChoice& format)
{
    m_format->setChoice(format);
    changeFormat();
}

void FieldEditor::load(const std::shared_ptr<const Record>& record, const Opened& opened)
{
    m_original = record;
    setNull(!bytesOf(record.get(), m_slot.part));
    m_format->setChoice(opened.format);
    showOpened(opened);
}

void FieldEditor::showOpened(const Opened& opened)
{
    m_text->setReadOnly(!opened.editable);
    if (!opened.editable) {
        m_text->setPlaceholderText("Too large or complex to edit. The original bytes are sent.");
    }
    m_text->showText(opened.text, opened.json ? CodeBox::Syntax::Json : CodeBox::Syntax::None);
    m_shown = ui::exactText(*m_text);
    m_shownAs = opened.format;
    ui::showCell(m_note, m_shown != opened.text
                             ? Cell{"Editing converts the line endings to LF. Edit as Hex to keep them.", Tone::Warning}
                             : Cell{opened.message.isEmpty()
                                        ? ""
                                        : opened.message + ". Choose Protobuf again to change the message type.",
                                    Tone::Muted});
}

/// Until the text is edited, it follows the format: as the original's bytes if they fit, or else as a skeleton.
void FieldEditor::changeFormat()
{
    const QString typed = ui::exactText(*m_text);
    const bool hasBytes = bytesOf(m_original.get(), m_slot.part).has_value();
    m_filling.cancel();
    if ((typed.isEmpty() || typed == m_shown) && (hasBytes ? !m_null->isChecked() : m_format->choice().needsSchema())) {
        m_filling.run(
            [now = content(), hasBytes](const std::stop_token& stop) -> std::optional<Opened> {
                const auto codec = Codec::open(now.format, now.slot, now.sources);
                if (codec && hasBytes) {
                    std::vector<HeaderView> headers;
                    (*codec)->prepare(bytesOf(now.original.get(), now.slot.part), now.original->view(headers), stop);
                    const Opened opened = Opened::of(*now.original, now.slot.part, **codec);
                    return opened.format == now.format ? std::optional(opened) : std::nullopt;
                }
                const auto skeleton = codec.and_then([&](const auto& opened) { return opened->skeleton(stop); });
                return skeleton ? std::optional(Opened{now.format, toText(indented(skeleton->text)), true, true,
                                                       skeleton->message})
                                : std::nullopt;
            },
            [this, typed](const std::optional<Opened>& opened) {
                if (opened && ui::exactText(*m_text) == typed) {
                    showOpened(*opened);
                }
                emit changed();
            });
    }
    emit changed();
}

bool FieldEditor::untouched() const
{
    return bytesOf(m_original.get(), m_slot.part) && ui::exactText(*m_text) == m_shown &&
           (m_format->choice() == m_shownAs || m_text->isReadOnly() || m_filling.running());
}

FieldEditor::Content FieldEditor::content() const
{
    return {m_null->isChecked() ? OwnedBytes() : ui::exactText(*m_text).toStdString(),
            m_format->choice(),
            m_slot,
            m_sources,
            m_original,
            untouched()};
}

} // namespace topicscope
