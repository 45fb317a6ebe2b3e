#pragma once

#include "app/cli/command.h"
#include "models/groups/offset_file.h"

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
    /// The rows of --from-file, or none without that option.
    [[nodiscard]] Result<OffsetFile> readFile() const;
    /// `rows` is the result of `readFile`. The error is NotFound if the file has no row for the group.
    [[nodiscard]] Result<ResetRequest> request(const QString& group, const OffsetFile& rows = {}) const;
};

struct ResetOutput {
    bool json = false;
    bool csv = false;
    /// Whether a row of CSV starts with its group.
    bool severalGroups = false;
    /// With --all-groups, a group that has nothing to reset is no failure.
    bool allGroups = false;
};

/// Previews the reset or carries it out, prints the plan, and returns the exit code.
int resetOffsets(const GatedCluster& cluster, ResetRequest request, bool execute, const ResetOutput& output,
                 const std::stop_token& stop);
int deleteOffsets(const GatedCluster& cluster, const QString& group, const QMap<QString, QList<int>>& partitions,
                  bool json, const std::stop_token& stop);

} // namespace topicscope::cli
