#pragma once

#include "models/base/bytes.h"
#include "models/formats/decoded.h"
#include "models/formats/format_choice.h"

namespace topicscope {

/// The formats that need no schema.
Result<Decoded> decodePlain(Format format, std::string_view bytes);
Result<std::string> encodePlain(Format format, std::string_view text, Bytes original);

} // namespace topicscope
