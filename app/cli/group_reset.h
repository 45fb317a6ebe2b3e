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
    std::optional<QString> duration;
    bool toCurrent = false;
    std::optional<QString> file;
    bool exportCsv = false;
    bool dryRun = false;
    bool execute = false;

    /// Each of these options needs the action `reset`, but --topic and --execute may go with `deleteOffsets` too.
    void declare(Options& options, Options::Option reset, Options::Option deleteOffsets,
                 const Options::OptionList& actions);
    /// The partitions that --topic names.
    [[nodiscard]] Result<QMap<QString, QList<int>>> scope() const;
    /// Reads the file, if there is one.
    [[nodiscard]] Result<ResetRequest> request(const QString& group) const;
};

struct ResetOutput {
    bool json = false;
    bool csv = false;
    /// Whether a row of CSV starts with its group.
    bool severalGroups = false;
};

/// Previews the reset or carries it out, prints the plan, and returns the exit code.
int resetOffsets(const GatedCluster& cluster, ResetRequest request, bool execute, const ResetOutput& output,
                 const std::stop_token& stop);
int deleteOffsets(const GatedCluster& cluster, const QString& group, const QMap<QString, QList<int>>& partitions,
                  bool json, const std::stop_token& stop);

} // namespace topicscope::cli
