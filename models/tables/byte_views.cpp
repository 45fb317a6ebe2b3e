#include "models/tables/byte_views.h"

#include "models/formats/connect_json.h"
#include "models/formats/json.h"
#include "models/formats/plain_formats.h"

namespace topicscope {
namespace {

constexpr size_t previewBytes = 300;
constexpr size_t quickBytes = 4096;
/// Laying out more would stall the window.
constexpr size_t shownBytes = 100'000;
constexpr size_t dumpedBytes = 32'768;

/// Marks white space at either end, which is invisible but changes a key's partition.
QString edgeMark(char edge)
{
    if (edge == '\n' || edge == '\r') {
        return "↵";
    }
    return edge == ' ' || edge == '\t' ? "␣" : "";
}

Cell cellOf(std::string_view shown, const QString& warning)
{
    QString text = toText(shown.substr(0, previewBytes)).simplified();
    if (!shown.empty()) {
        text = edgeMark(shown.front()) + text + (shown.size() > 1 ? edgeMark(shown.back()) : "");
    }
    text.prepend(warning.isEmpty() ? "" : "▲ ");
    if (shown.size() > previewBytes) {
        text = text.chopped(text.isEmpty() ? 0 : 1) + "…";
    }
    return {text, warning.isEmpty() ? Tone::Normal : Tone::Warning, warning};
}

} // namespace

bool isQuickToShow(Bytes bytes, const Codec& codec, const RecordView& record)
{
    const Format format = codec.choice().format;
    return !bytes || (bytes->size() <= quickBytes && format <= Format::Uuid &&
                      (format >= Format::Hex || codec.isLiteral(*bytes, record)));
}

Cell rawPreviewCell(Bytes bytes)
{
    if (!bytes || bytes->empty()) {
        return {bytes ? "(empty)" : "(null)", Tone::Muted};
    }
    std::string_view start = bytes->substr(0, quickBytes);
    while (start.size() < bytes->size() && start.size() > previewBytes && ((*bytes)[start.size()] & 0xc0) == 0x80) {
        start.remove_suffix(1);
    }
    return cellOf(isPrintable(start) ? std::string(start) : toHex(start), {});
}

Cell previewCell(Bytes bytes, const Codec& codec, const RecordView& record)
{
    const auto decoded = bytes ? codec.inspect(*bytes, record) : cancelled();
    if (!bytes || (bytes->empty() && (!decoded || decoded->text.empty()))) {
        return rawPreviewCell(bytes);
    }
    if (!decoded) {
        return {"✖ " + toText(toHex(bytes->substr(0, previewBytes / 3))), Tone::Bad, decoded.error().text()};
    }
    return cellOf(decoded->text, decoded->warning);
}

QString integerRemark(std::string_view bytes)
{
    for (const Format format : {Format::Int16, Format::Int32, Format::Int64}) {
        if (const auto number = decodePlain(format, bytes); number && !isPrintable(bytes)) {
            return "as an integer " + toText(number->text);
        }
    }
    return {};
}

FullView fullView(std::string_view bytes, const Codec& codec, const RecordView& record, ByteView view, int dumpWidth)
{
    const bool decoding = view == ByteView::Decoded;
    const auto decoded =
        decoding ? codec.inspect(bytes, record) : decodePlain(Format::Text, view == ByteView::Text ? bytes : "");
    FullView shown{.dump = view == ByteView::Hex || !decoded || decoded->hex ||
                           (decoding && codec.choice().format == Format::Hex)};
    QStringList remarks{format::counted(std::ssize(bytes), "byte")};
    if (codec.choice().format == Format::Auto && codec.isLiteral(bytes, record)) {
        remarks.append(looksLikeConnectJson(bytes) ? "choose the Connect JSON format to decode the decimals and dates"
                                                   : integerRemark(bytes));
    }
    remarks += decoded ? QStringList{decoded->remark, decoded->warning} : QStringList{decoded.error().oneLine()};
    std::string text;
    if (!shown.dump) {
        auto json = decoding ? Json::parseLossily(decoded->text) : cancelled();
        shown.json = json.has_value();
        shown.tree = json && !json->items.empty() ? std::make_shared<const Json>(std::move(*json)) : nullptr;
        text = shown.json ? indented(decoded->text) : decoded->text;
    }
    if (shown.dump ? bytes.size() > dumpedBytes : text.size() > shownBytes) {
        remarks.append("only the start is shown; Copy and Save include every byte");
    }
    shown.text = shown.dump ? hexDump(bytes.substr(0, dumpedBytes), dumpWidth) : toText(text.substr(0, shownBytes));
    remarks.removeAll(QString());
    shown.remark = {remarks.join("  ·  "), Tone::Bad};
    if (decoded) {
        shown.remark.tone = decoded->warning.isEmpty() ? Tone::Muted : Tone::Warning;
        shown.schemaId = decoded->schemaId;
    }
    return shown;
}

} // namespace topicscope
