#pragma once

#include "models/messages/importer.h"

namespace topicscope {

struct StreamOptions {
    /// A file descriptor to read lines from. The request's file says only how to parse them.
    int input = 0;
    /// Whether a person types the lines. Then a line that cannot be sent is only reported, and every line that was
    /// entered before a stop is still sent.
    bool typed = false;
    /// Receives each note and each failure as it happens.
    std::function<void(const QString&)> tell;
};

/// Sends each line as soon as it is read, until the input ends, a delivery fails or a stop is requested. Even after a
/// stop, it waits for the lines that were sent. An error means that nothing was sent. Blocks.
Result<ImportStatus> streamImport(const GatedCluster& cluster, const ImportRequest& request,
                                  const StreamOptions& options, const std::stop_token& stop);

} // namespace topicscope
