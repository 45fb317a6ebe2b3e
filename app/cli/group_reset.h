#pragma once

#include "app/cli/command.h"
#include "models/groups/offset_reset.h"

namespace topicscope::cli {

/// The options of `groups --reset-offsets`.
struct ResetArguments {
    QStringList topics;
    bool allTopics = false;
    bool toEarliest = false;
    bool toLatest = false;
    std::optional<QString> toOffset;
    std::optional<QString> toTime;
    std::optional<QString> shift;
    bool dryRun = false;
    bool execute = false;

    /// Each of these options needs the `action`.
    void declare(Options& options, Options::Option action);
    /// The request has no group yet.
    [[nodiscard]] Result<ResetRequest> request() const;
};

/// Previews the reset or carries it out, prints the plan, and returns the exit code.
int resetOffsets(const GatedCluster& cluster, ResetRequest request, bool execute, bool json,
                 const std::stop_token& stop);

} // namespace topicscope::cli
