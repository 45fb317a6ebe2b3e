#pragma once

#include "models/balance/left_throttles.h"
#include "models/problems/problem_entry.h"
#include "models/problems/traffic_checks.h"
#include "models/problems/watch_state.h"
#include "models/workspace/value_poller.h"

#include <QDateTime>

namespace topicscope {

class Workspace;

/// Keeps a connection's list of problems. Once started, it has groups, transactions and throttles polled without a
/// page, and judges all that the workspace has read.
class ProblemWatcher : public Poller {
    Q_OBJECT

public:
    /// The workspace must outlive this object.
    ProblemWatcher(Workspace& workspace, QString settingsPath);

    /// Disks and jobs of moves are checked only in a workspace that polls adaptively.
    void start();
    [[nodiscard]] bool started() const { return m_startedAt.has_value(); }
    [[nodiscard]] Clock::duration watchedFor() const { return Clock::now() - m_startedAt.value_or(Clock::now()); }

    /// Judges nothing until `resume` is called.
    void awaitEarlierState() { m_awaitsState = true; }
    /// Goes on from an earlier watch. Its problems count only if it has ended lately, or still runs.
    void resume(const WatchState& earlier);
    [[nodiscard]] bool resumed() const { return m_resumed; }
    [[nodiscard]] WatchState state() const;

    /// The most urgent first. Muted problems are among them.
    [[nodiscard]] const std::vector<Problem>& problems() const { return m_problems; }
    [[nodiscard]] const std::vector<ProblemEntry>& entries() const { return m_entries; }
    /// Counts the entries that are not muted.
    [[nodiscard]] qsizetype activeCount() const;
    /// A sentence for each subject that cannot be checked, with the reason.
    [[nodiscard]] QStringList blindSpots() const;
    /// True while a problem that was there from the start may still be short of its time to open.
    [[nodiscard]] bool warmingUp() const;

    [[nodiscard]] const WatchSettings& settings() const { return m_settings; }
    Result<> changeSettings(const std::function<void(WatchSettings&)>& change);

signals:
    void problemsChanged(const std::vector<topicscope::ProblemChange>& changes);

protected:
    void poll() override;
    [[nodiscard]] Clock::duration ownInterval() const override { return std::chrono::seconds(2); }
    [[nodiscard]] bool wanted() const override { return started() && !m_awaitsState; }

private:
    void reloadSettings();
    void checkCluster(Findings& findings);
    void checkGroups(Findings& findings);
    void checkTraffic(Findings& findings);

    Workspace& m_workspace;
    QString m_settingsPath;
    QDateTime m_settingsModified;
    WatchSettings m_settings;
    /// While the settings' file cannot be read, the last good settings stay in force.
    std::optional<Error> m_settingsError;
    std::optional<Clock::time_point> m_startedAt;
    bool m_awaitsState = false;
    bool m_resumed = false;
    /// Until then, clients may still be finding their way back after an outage.
    Clock::time_point m_recoveredAt;
    ValuePoller<Throttles> m_throttles;
    /// When a move or a job of moves was last seen.
    Clock::time_point m_lastMove;
    TrafficChecks m_traffic;
    std::vector<Problem> m_trafficProblems;
    Clock::time_point m_trafficCheckedAt;
    ProblemTracker m_tracker;
    std::vector<Problem> m_problems;
    std::vector<ProblemEntry> m_entries;
};

} // namespace topicscope
