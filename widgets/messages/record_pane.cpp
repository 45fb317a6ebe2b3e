#include "widgets/messages/record_pane.h"

#include "models/base/bytes.h"
#include "models/base/files.h"
#include "models/formats/json.h"
#include "models/formats/plain_formats.h"
#include "models/messages/scan_request.h"
#include "models/tables/record_table.h"
#include "widgets/messages/code_box.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/file_dialogs.h"

#include <QApplication>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QClipboard>
#include <QHeaderView>
#include <QLabel>
#include <QMimeData>
#include <QPushButton>

namespace topicscope {
namespace {

enum View { AsDecoded, AsText, AsHex };

/// Laying out more would stall the window.
constexpr size_t shownBytes = 100'000;
constexpr size_t dumpedBytes = 32'768;

/// Headers have no format, and frameworks put big-endian numbers in them.
QString asInteger(const OwnedBytes& bytes, const Codec& codec)
{
    if (bytes && codec.choice().format == Format::Auto && codec.isLiteral(*bytes) && !isPrintable(*bytes)) {
        for (const Format format : {Format::Int16, Format::Int32, Format::Int64}) {
            if (const auto number = decodePlain(format, *bytes)) {
                return "as an integer " + toText(number->text);
            }
        }
    }
    return {};
}

} // namespace

RecordPane::RecordPane(Banner* messages)
    : m_messages(messages), m_place(ui::shrinkable(ui::heading({}))),
      m_time(ui::shrinkable(ui::mutedLabel({}, "recordTime"))), m_parts(new RowTable(columns())),
      m_table(new DataTable("recordParts", "The record's key, value and headers", m_parts)),
      m_copy(ui::button("Copy", "copyPart", "segment")), m_save(ui::button("Save…", "savePart", "segment")),
      m_remark(ui::shrinkable(ui::note({}, "partRemark"))), m_text(new CodeBox("partText", "The selected part"))
{
    m_table->showAsList();
    m_text->setReadOnly(true);
    m_time->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_place->setTextInteractionFlags(Qt::TextSelectableByMouse);
    for (QPushButton* button : {m_copy, m_save}) {
        button->setToolTip("The original bytes, whatever the view.");
    }
    QPushButton* resend = ui::button("Edit and resend…", "resend");
    QBoxLayout* tools = ui::row({});
    m_views = ui::addSegments(tools, "part", {"Decoded", "Text", "Hex"}, this);
    tools->addStretch();
    tools->addWidget(m_copy);
    tools->addWidget(m_save);
    QBoxLayout* all = ui::column({ui::row({{m_place, 1}, resend}), m_time, m_table, tools, m_remark, {m_text, 1}});
    all->setSpacing(6);
    ui::fill(this, all, 0);
    connect(m_table, &DataTable::selectedKeyChanged, this, &RecordPane::showPart);
    connect(m_views, &QButtonGroup::idClicked, this, &RecordPane::showPart);
    connect(m_copy, &QPushButton::clicked, this, &RecordPane::copyPart);
    connect(m_save, &QPushButton::clicked, this, &RecordPane::savePart);
    connect(resend, &QPushButton::clicked, this, [this] { emit resendRequested(*m_record); });
}

std::vector<Column<RecordPane::Part>> RecordPane::columns()
{
    return {{"Part", 16,
             [](const Part& part) {
                 return Cell{part.name, part.position < 2 ? Tone::Normal : Tone::Muted,
                             part.position < 2 ? "" : part.name};
             }},
            {"Content", -8, [](const Part& part) {
                 Cell cell = previewCell(part.bytes, *part.codec);
                 const QString integer = asInteger(part.bytes, *part.codec);
                 cell.text += integer.isEmpty() ? "" : " (" + integer + ')';
                 return cell;
             }}};
}

void RecordPane::showRecord(std::shared_ptr<const Record> record, const Codecs& codecs, Qt::TimeSpec zone)
{
    m_record = std::move(record);
    m_place->setText(
        QString("Partition %1, %2").arg(m_record->partition).arg(placeText(m_record->offset, m_record->id)));
    if (m_record->timestamp < 0) {
        m_time->setText("No timestamp");
    } else {
        m_time->setText(QString("%1 %2  ·  %3")
                            .arg(timeText(m_record->timestamp, zone), zone == Qt::UTC ? "UTC" : "local")
                            .arg(m_record->timestamp));
    }
    if (m_record->eventTime >= 0) {
        m_time->setText(m_time->text() + "\nEvent time " + timeText(m_record->eventTime, zone));
    }
    std::vector<Part> parts{{0, "Key", m_record->key, codecs.key}, {1, "Value", m_record->value, codecs.value}};
    const auto automatic = std::make_shared<const Codec>(Format::Auto);
    for (const Header& header : m_record->headers) {
        parts.push_back({static_cast<int>(parts.size()), toText(header.name).left(200), header.value, automatic});
    }
    m_table->setFixedHeight(
        static_cast<int>(std::min<size_t>(parts.size(), 6)) * m_table->verticalHeader()->defaultSectionSize() + 2);
    const bool onKey = m_table->selectedKey() == "0";
    m_parts->setRows(std::move(parts));
    m_table->selectKey(onKey ? "0" : "1");
    showPart();
}

void RecordPane::showPart()
{
    const Part* part = m_parts->find(m_table->selectedKey());
    for (QPushButton* button : {m_copy, m_save}) {
        button->setEnabled(part && part->bytes);
    }
    if (!part || !part->bytes) {
        const char* remark = "Select a part.";
        if (part) {
            remark = part->position == 1 ? "Null: a tombstone." : "Null.";
        }
        ui::showCell(m_remark, {remark, Tone::Muted});
        m_text->clear();
        return;
    }
    const std::string_view bytes = *part->bytes;
    const int view = m_views->checkedId();
    const std::string_view textBytes = view == AsText ? bytes : "";
    const auto decoded = view == AsDecoded ? part->codec->inspect(bytes) : decodePlain(Format::Text, textBytes);
    const bool dump = view == AsHex || !decoded || (view == AsDecoded && part->codec->editedAs(bytes) == Format::Hex);
    const bool json = !dump && view == AsDecoded && Json::parse(decoded->text);
    std::string text;
    if (!dump) {
        text = json ? indented(decoded->text) : decoded->text;
    }
    QStringList remarks{format::counted(std::ssize(bytes), "byte"), asInteger(part->bytes, *part->codec)};
    remarks += decoded ? QStringList{decoded->remark, decoded->warning} : QStringList{decoded.error().oneLine()};
    if (dump ? bytes.size() > dumpedBytes : text.size() > shownBytes) {
        remarks.append("only the start is shown; Copy and Save give all");
    }
    remarks.removeAll(QString());
    Tone tone = Tone::Bad;
    if (decoded) {
        tone = decoded->warning.isEmpty() ? Tone::Muted : Tone::Warning;
    }
    ui::showCell(m_remark, {remarks.join("  ·  "), tone});
    m_text->setLineWrapMode(dump ? QPlainTextEdit::NoWrap : QPlainTextEdit::WidgetWidth);
    const bool roomy = m_text->viewport()->width() > 74 * m_text->fontMetrics().horizontalAdvance('0');
    const int bytesPerLine = roomy ? 16 : 8;
    m_text->showText(dump ? hexDump(bytes.substr(0, dumpedBytes), bytesPerLine) : toText(text.substr(0, shownBytes)),
                     json);
}

void RecordPane::copyPart() const
{
    const std::string& bytes = *m_parts->find(m_table->selectedKey())->bytes;
    auto* data = new QMimeData;
    data->setData("application/octet-stream", QByteArray::fromStdString(bytes));
    // Programs that accept only text get hex if the bytes are not text.
    data->setText(toText(isUtf8(bytes) && bytes.find('\0') == std::string::npos ? bytes : toHex(bytes)));
    QApplication::clipboard()->setMimeData(data);
}

void RecordPane::savePart()
{
    const QString name =
        QString("%1-%2-%3.bin")
            .arg(ui::fileStem(m_record->topic), QString::number(m_record->partition),
                 m_record->id.valid() ? m_record->id.text().replace(':', '-') : QString::number(m_record->offset));
    ui::askSavePath(this, name, "All files (*)",
                    [this, bytes = QByteArray::fromStdString(*m_parts->find(m_table->selectedKey())->bytes)](
                        const QString& path) { m_messages->showResult(writeFile(path, bytes), "Saved " + path); });
}

} // namespace topicscope
