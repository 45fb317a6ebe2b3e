#pragma once

#include "models/messages/scanner.h"

namespace topicscope {

namespace limits {
constexpr size_t latestKeys = 1'000'000;
constexpr size_t latestBytes = size_t{1} << 30;
} // namespace limits

/// The scan for a request with `latestOfEachKey`. The search is applied last, so a key whose latest record does not
/// match is left out even if an earlier one did. Blocks.
Result<ScanStatus> scanLatestValues(Cluster& cluster, const ScanRequest& request, const ScanSink& sink,
                                    const std::stop_token& stop);

} // namespace topicscope
