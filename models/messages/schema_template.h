#pragma once

#include "models/formats/codec.h"

namespace topicscope {

/// Returns a ValueTemplate's text for values that fit the codec's schema. The error is NotFound if there is no schema.
/// Blocks.
Result<QString> templateFromSchema(const Codec& codec, const std::stop_token& stop);

} // namespace topicscope
