#pragma once

#include "models/formats/codec.h"
#include "models/formats/json.h"
#include "models/tables/row_table.h"

/// Keys, values and headers as the window shows them. What takes a codec may be slow, so it belongs on a worker unless
/// `isQuickToShow` says otherwise.
namespace topicscope {

bool isQuickToShow(Bytes bytes, const Codec& codec, const RecordView& record);

/// A one-line preview. Null, empty and undecodable bytes are labelled as such.
Cell previewCell(Bytes bytes, const Codec& codec, const RecordView& record = {});
/// The same for the start of the bytes themselves, as text or in hex. Always quick.
Cell rawPreviewCell(Bytes bytes);
/// Such as "as an integer 7" for bytes that may be one, since frameworks put big-endian numbers in headers.
QString integerRemark(std::string_view bytes);

enum class ByteView { Decoded, Text, Hex };

/// One key, value or header in full.
struct FullView {
    QString text;
    bool json = false;
    bool dump = false;
    Cell remark;
    std::optional<SchemaId> schemaId;
    /// Null unless the decoded text is an object or an array.
    std::shared_ptr<const Json> tree;
};

FullView fullView(std::string_view bytes, const Codec& codec, const RecordView& record, ByteView view, int dumpWidth);

} // namespace topicscope
