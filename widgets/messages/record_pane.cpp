#include "widgets/messages/record_pane.h"

#include "models/base/bytes.h"
#include "models/base/files.h"
#include "models/messages/scan_request.h"
#include "widgets/messages/field_actions.h"
#include "widgets/messages/json_tree.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/code_box.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"
#include "widgets/shared/file_dialogs.h"
#include "widgets/shared/theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QClipboard>
#include <QHeaderView>
#include <QLabel>
#include <QMimeData>
#include <QPushButton>

namespace topicscope {

RecordPane::RecordPane(Banner* messages)
    : m_messages(messages), m_resend(ui::button("Edit and resend…", "resend", "segment")),
      m_history(ui::button("History…", "keyHistory", "segment")), m_place(ui::shrinkable(ui::heading({}))),
      m_time(ui::shrinkable(ui::mutedLabel({}, "recordTime"))), m_parts(new RowTable(columns())),
      m_table(new DataTable("recordParts", "The record's key, value and headers", m_parts)),
      m_copy(ui::button("Copy", "copyPart", "segment")), m_save(ui::button("Save…", "savePart", "segment")),
      m_remark(ui::shrinkable(ui::note({}, "partRemark"))), m_schema(ui::button("Schema", "openSchema", "segment")),
      m_text(new CodeBox("partText", "The selected part")), m_tree(new JsonTree), m_fieldActions(new FieldActions)
{
    m_table->showAsList();
    m_text->setReadOnly(true);
    m_time->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_place->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_copy->setToolTip("Copies the original bytes, whichever view is shown. Masked fields stay masked.");
    m_save->setToolTip("Saves the original bytes, whichever view is shown. No field is masked.");
    m_schema->setToolTip("Opens the schema that this key or value was written with.");
    m_history->setToolTip("Shows every record with this key, and what each record changed.");
    QBoxLayout* tools = ui::row({});
    m_views = ui::addSegments(tools, "part", {"Tree", "Decoded", "Text", "Hex"}, this);
    tools->addStretch();
    tools->addWidget(m_copy);
    tools->addWidget(m_save);
    QBoxLayout* remarks = ui::row({{m_remark, 1}, m_schema, m_history, m_fieldActions});
    remarks->setSpacing(2);
    QBoxLayout* all =
        ui::column({ui::row({{m_place, 1}, m_resend}), m_time, m_table, tools, remarks, {m_text, 1}, {m_tree, 1}});
    all->setSpacing(6);
    ui::fill(this, all, 0);
    connect(m_table, &DataTable::selectedKeyChanged, this, &RecordPane::showPart);
    connect(m_views, &QButtonGroup::idClicked, this, &RecordPane::showPart);
    connect(m_copy, &QPushButton::clicked, this, &RecordPane::copyPart);
    connect(m_save, &QPushButton::clicked, this, &RecordPane::savePart);
    for (QWidget* view : std::initializer_list<QWidget*>{m_table, m_tree}) {
        m_fieldActions->serve(view);
    }
    connect(m_tree, &JsonTree::itemSelectionChanged, this, &RecordPane::offerField);
    connect(m_tree, &JsonTree::columnToggled, m_fieldActions, &FieldActions::columnToggled);
    connect(m_table, &DataTable::clicked, this, [this](const QModelIndex& index) {
        if (const auto& field = m_parts->row(index.row()).field;
            field && index.column() == m_parts->columnCount() - 1) {
            emit m_fieldActions->columnToggled(*field);
        }
    });
    connect(m_history, &QPushButton::clicked, this, &RecordPane::historyRequested);
    connect(m_resend, &QPushButton::clicked, this, [this] { emit resendRequested(m_record); });
    connect(m_schema, &QPushButton::clicked, this,
            [this] { emit schemaRequested(*m_schemaId, m_parts->find(m_table->selectedKey())->codec->subject()); });
}

std::vector<Column<RecordPane::PartRow>> RecordPane::columns()
{
    return {{"Part", -8,
             [](const PartRow& part) {
                 return Cell{part.name, part.position < 2 ? Tone::Normal : Tone::Muted,
                             part.position < 2 ? "" : part.name};
             }},
            {"Content", -12, &PartRow::preview},
            {"Column", 4, [this](const PartRow& part) {
                 return part.field ? JsonTree::columnSwitch(*part.field, m_look.columns) : Cell();
             }}};
}

void RecordPane::setColumns(const std::vector<RecordField>& columns)
{
    m_look.columns = columns;
    m_tree->setColumns(columns);
    m_table->viewport()->update();
    offerField();
}

void RecordPane::showRecord(const std::shared_ptr<const Record>& record, const Codecs& codecs, const Look& look)
{
    m_record = record;
    m_look = look;
    const Qt::TimeSpec zone = look.zone;
    m_history->setEnabled(record->key.has_value());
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
    m_previewing.cancel();
    if (isQuickToMask(*record, codecs, look.masks)) {
        showParts(look.masks.apply(record, codecs));
        return;
    }
    m_resend->setEnabled(false);
    m_parts->setRows({});
    showPart();
    m_previewing.run(
        [masks = look.masks, record, codecs](const std::stop_token&) { return masks.apply(record, codecs); },
        [this](const Masks::Shown& shown) { showParts(shown); });
}

void RecordPane::showParts(const Masks::Shown& shown)
{
    m_shown = shown;
    const auto& [record, codecs] = m_shown;
    m_resend->setEnabled(record == m_record);
    m_resend->setToolTip(
        record == m_record ? "" : "Unavailable for this record, because the form would reveal its masked fields.");
    std::vector<PartRow> parts{{0, "Key", record->key, codecs.key}, {1, "Value", record->value, codecs.value}};
    const auto automatic = std::make_shared<const Codec>(Format::Auto);
    for (const Header& header : record->headers) {
        parts.push_back({static_cast<int>(parts.size()), toText(header.name).left(200), header.value, automatic,
                         rawPreviewCell(header.value), RecordField::ofHeader(header.name)});
        if (const QString integer = integerRemark(header.value.value_or("")); !integer.isEmpty()) {
            parts.back().preview.text += " (" + integer + ')';
        }
    }
    const auto withPreviews = [record = m_shown.record](std::vector<PartRow> rows) {
        std::vector<HeaderView> headers;
        const RecordView view = record->view(headers);
        for (PartRow& row : std::span(rows).first(2)) {
            row.preview = previewCell(row.bytes, *row.codec, view);
        }
        return rows;
    };
    std::vector<HeaderView> headers;
    if (const RecordView view = record->view(headers);
        isQuickToShow(view.key, *codecs.key, view) && isQuickToShow(view.value, *codecs.value, view)) {
        parts = withPreviews(std::move(parts));
    } else {
        m_previewing.run([withPreviews, parts](const std::stop_token&) { return withPreviews(parts); },
                         [this](std::vector<PartRow> rows) { m_parts->setRows(std::move(rows)); });
    }
    m_table->setFixedHeight(
        static_cast<int>(std::min<size_t>(parts.size(), 5)) * m_table->verticalHeader()->defaultSectionSize() + 2);
    const bool onKey = m_table->selectedKey() == "0";
    m_parts->setRows(std::move(parts));
    m_table->selectKey(onKey ? "0" : "1");
    showPart();
}

void RecordPane::showPart()
{
    const PartRow* part = m_parts->find(m_table->selectedKey());
    for (QPushButton* button : {m_copy, m_save}) {
        button->setEnabled(part && part->bytes);
    }
    if (!part || !part->bytes) {
        const char* remark = "Select the key, the value or a header.";
        if (part) {
            remark = part->position == 1 ? "Null: a tombstone." : "Null.";
        }
        showView({.remark = {remark, Tone::Muted}});
        return;
    }
    const bool roomy = width() > 78 * m_text->fontMetrics().horizontalAdvance('0');
    const auto render = [record = m_shown.record, part = *part,
                         view = static_cast<ByteView>(std::max(m_views->checkedId() - 1, 0)),
                         roomy](const std::stop_token&) {
        std::vector<HeaderView> headers;
        return fullView(*part.bytes, *part.codec, record->view(headers), view, roomy ? 16 : 8);
    };
    if (std::vector<HeaderView> headers; isQuickToShow(part->bytes, *part->codec, m_shown.record->view(headers))) {
        showView(render({}));
    } else {
        showView({.remark = {"Decoding…", Tone::Muted}});
        m_decoding.run(render, [this](const FullView& view) { showView(view); });
    }
}

void RecordPane::showView(const FullView& view)
{
    m_decoding.cancel();
    m_schemaId = view.schemaId;
    m_schema->setVisible(view.schemaId.has_value());
    // The size and the schema would be those of the masked text.
    const bool masked = view.text.contains(toText(maskMark)) && m_shown.record != m_record;
    ui::showCell(m_remark, masked ? Cell{"Masked", Tone::Muted} : view.remark);
    m_text->setLineWrapMode(view.dump ? QPlainTextEdit::NoWrap : QPlainTextEdit::WidgetWidth);
    m_text->showText(format::withoutPiledMarks(view.text), view.json ? CodeBox::Syntax::Json : CodeBox::Syntax::None);
    QList<QTextEdit::ExtraSelection> matches;
    for (const auto& [start, length] : view.dump ? QList<TextSpan>() : m_look.marks.in(ui::exactText(*m_text))) {
        QTextEdit::ExtraSelection& match =
            matches.emplaceBack(QTextEdit::ExtraSelection{QTextCursor(m_text->document())});
        match.cursor.setPosition(start);
        match.cursor.setPosition(start + length, QTextCursor::KeepAnchor);
        match.format.setBackground(Theme::current().highlight());
    }
    m_text->setExtraSelections(matches);
    const bool asTree = view.tree && m_views->checkedId() == 0;
    m_tree->showJson(asTree ? view.tree : nullptr, m_look.marks, m_table->selectedKey() == "1");
    m_tree->setVisible(asTree);
    m_text->setVisible(!asTree);
    setColumns(m_look.columns);
}

void RecordPane::offerField()
{
    const PartRow* part = m_parts->find(m_table->selectedKey());
    std::optional<FieldActions::Subject> subject;
    if (const auto node = m_tree->selectedNode(); part && node) {
        subject = {node->path, node->value,
                   part->position == 1 ? std::optional(RecordField(node->path)) : std::nullopt};
    } else if (part && part->field) {
        subject = {part->field->id(), part->field->valueIn(*m_shown.record, m_shown.codecs).value_or(Json()),
                   part->field};
    } else if (part && part->position == 0 && part->bytes && !m_tree->isVisibleTo(this) && isPrintable(*part->bytes)) {
        subject = {"key", Json::string(*part->bytes)};
    }
    m_fieldActions->offer(subject, m_look.columns);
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
    const int position = m_parts->find(m_table->selectedKey())->position;
    const OwnedBytes& keyOrValue = position == 0 ? m_record->key : m_record->value;
    ui::askSavePath(
        this, name, "All files (*)",
        [this, bytes = QByteArray::fromStdString(position < 2 ? *keyOrValue : *m_record->headers[position - 2].value)](
            const QString& path) { m_messages->showResult(writeFile(path, bytes), "Saved " + path); });
}

} // namespace topicscope
