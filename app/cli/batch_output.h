#pragma once

#include "app/cli/command.h"
#include "models/cluster/batch.h"

namespace topicscope::cli {

/// The options of a command that makes a batch of changes.
struct BatchArguments {
    bool dryRun = false;
    bool json = false;

    void declare(Options& options);
    /// Makes the changes unless this is a dry run, prints a line for each item, and returns the exit code. Blocks.
    [[nodiscard]] int run(Result<Batch> batch, Gate& gate, const std::stop_token& stop) const;
};

} // namespace topicscope::cli
