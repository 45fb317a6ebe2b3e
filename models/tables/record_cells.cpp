#include "models/tables/record_cells.h"

namespace topicscope {

bool isQuickToMask(const Record& record, const Codecs& codecs, const Masks& masks)
{
    constexpr size_t quickRecordBytes = 32 << 10;
    std::vector<HeaderView> headers;
    const RecordView view = record.view(headers);
    return masks.empty() || (view.size() <= quickRecordBytes && isQuickToShow(view.key, *codecs.key, view) &&
                             isQuickToShow(view.value, *codecs.value, view));
}

bool RecordContentColumn::isQuick(const Record& record, const Codecs& codecs, const Masks& masks) const
{
    std::vector<HeaderView> headers;
    const RecordView view = record.view(headers);
    const bool decodes = !field || field->inValue();
    return isQuickToMask(record, codecs, masks) &&
           (!decodes || (part == Part::Key ? isQuickToShow(view.key, *codecs.key, view)
                                           : isQuickToShow(view.value, *codecs.value, view)));
}

Cell RecordContentColumn::cell(const Masks::Shown& shown) const
{
    if (!field) {
        std::vector<HeaderView> headers;
        const RecordView view = shown.record->view(headers);
        return part == Part::Key ? previewCell(view.key, *shown.codecs.key, view)
                                 : previewCell(view.value, *shown.codecs.value, view);
    }
    const auto value = field->valueIn(*shown.record, shown.codecs);
    if (!value || value->kind == Json::Kind::Null) {
        return {value ? "null" : format::unknown, Tone::Muted, value ? "" : "The record has no such field."};
    }
    Cell cell = rawPreviewCell(value->text);
    cell.tip = cell.text;
    // A class's package would take all the room.
    cell.text = field->id() == RecordField::exceptionId ? cell.text.section('.', -1) : cell.text;
    return cell;
}

std::optional<QString> RecordContentColumn::fullText(const Masks::Shown& shown) const
{
    if (field) {
        const auto value = field->valueIn(*shown.record, shown.codecs);
        return value ? toText(value->text) : QString();
    }
    const OwnedBytes& bytes = part == Part::Key ? shown.record->key : shown.record->value;
    return bytes ? std::optional(toText(isPrintable(*bytes) ? *bytes : toHex(*bytes))) : std::nullopt;
}

} // namespace topicscope
