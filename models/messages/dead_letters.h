#pragma once

#include "models/cluster/record.h"

namespace topicscope {

/// What Spring or Kafka Connect noted in a record's headers on giving up on it.
struct DeadLetter {
    /// Where the record was first read.
    QString topic;
    std::optional<int> partition;
    /// The class of the exception, or of its cause if that is given. Empty if neither is.
    QString exception;

    /// Absent unless the headers name an original topic.
    static std::optional<DeadLetter> of(std::span<const HeaderView> headers);
};

/// Whether the framework added a header of this name to the original record.
bool isDeadLetterHeader(std::string_view name);

} // namespace topicscope
