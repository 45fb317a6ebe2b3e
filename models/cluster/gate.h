#pragma once

#include "models/cluster/activity_log.h"
#include "models/cluster/permit.h"

#include <QHash>

#include <mutex>
#include <stop_token>

namespace topicscope {

/// What a change is about to do.
struct Intent {
    /// Such as "Delete topic orders".
    QString action;
    std::vector<ValueChange> values;
    /// How many records or partitions the change covers, if that is known beforehand.
    std::optional<qint64> requested;
    /// What an undo would restore.
    std::vector<Edit> edits;
};

/// The outcome of a change.
struct ChangeReport {
    ChangeOutcome outcome = ChangeOutcome::Done;
    QString detail;
    std::optional<ChangeCounts> counts;
    /// If present, each is logged in place of the intent's.
    std::optional<std::vector<ValueChange>> values;
    std::optional<std::vector<Edit>> edits;
};

/// The only way to change anything on one connection. It enforces read-only mode, and logs the intent before each
/// change and the outcome after it. Thread-safe.
class Gate {
public:
    /// Names the connection in the log.
    struct Identity {
        QString connection;
        QString servers;
        QString login;
        QString clusterId;
    };

    Gate(Identity identity, bool readOnly, ActivityLog log = ActivityLog());

    [[nodiscard]] const ActivityLog& log() const { return m_log; }
    /// Whether a logged change was made on this cluster: by the cluster's id, or by its address if no id was logged.
    [[nodiscard]] bool isSameCluster(const Activity& change) const;
    [[nodiscard]] bool readOnly() const { return m_readOnly; }
    /// The error of the last write to the log, if that write failed. A failed write does not stop the change.
    [[nodiscard]] std::optional<Error> logProblem() const;
    /// Whether the change with this id was admitted here and has not finished.
    [[nodiscard]] bool inProgress(const QString& id) const;

    /// Refuses and logs the action if the connection is read-only. Call this before reading old values from the
    /// cluster.
    [[nodiscard]] Result<> checkWritable(const QString& action);
    /// Logs the intent. Hand the permit to `finish`, or the change stays in the log as "outcome unknown".
    [[nodiscard]] Result<Permit> admit(const Intent& intent);
    void finish(Permit permit, const ChangeReport& report);
    /// Logs the error as the outcome. Returns the error, as OutcomeUnknown if the change may still have been made.
    Error finishWithError(Permit permit, const Error& error);

    /// Admits, makes and logs a change that is one call. `describe` turns a successful result into its report.
    /// After a stop, such as one that came while the old values were read, nothing is sent or logged.
    template <class Change, class Describe>
    [[nodiscard]] auto pass(const Intent& intent, const std::stop_token& stop, Change change, Describe describe)
        -> std::invoke_result_t<Change, const Permit&>
    {
        if (stop.stop_requested()) {
            return fail(ErrorKind::Cancelled, "Stopped before anything was changed.");
        }
        auto permit = admit(intent);
        if (!permit) {
            return Failure(permit.error());
        }
        auto result = change(*permit);
        if (!result) {
            return Failure(finishWithError(std::move(*permit), result.error()));
        }
        finish(std::move(*permit), describe(result));
        return result;
    }

    template <class Change>
    [[nodiscard]] auto pass(const Intent& intent, const std::stop_token& stop, Change change)
    {
        return pass(intent, stop, change, [](const auto&) { return ChangeReport(); });
    }

private:
    [[nodiscard]] Activity newActivity(const QString& action) const;
    void write(const Activity& activity);

    Identity m_identity;
    bool m_readOnly;
    ActivityLog m_log;
    mutable std::mutex m_mutex;
    /// The intents that have no outcome yet, by id.
    QHash<QString, Activity> m_unfinished;
    std::optional<Error> m_logProblem;
};

/// Converts the error of a request that was sent. No answer, an inconclusive answer or a stop becomes OutcomeUnknown,
/// since a broker may have acted.
Error inDoubtUnlessRefused(const Error& error);

Failure readOnlyRefusal();

} // namespace topicscope
