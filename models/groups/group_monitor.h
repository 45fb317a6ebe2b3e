#pragma once

#include "models/groups/lag_history.h"
#include "models/rates/cluster_monitor.h"

namespace topicscope {

struct WatchedGroup {
    /// From the listing, until the group has been read.
    GroupLag lag;
    bool read = false;
    LagHistory history;
};

/// The live state of a cluster's consumer groups, for the GUI thread. It asks the cluster nothing until a page wants
/// it.
class GroupMonitor : public QObject {
    Q_OBJECT

public:
    explicit GroupMonitor(ClusterMonitor& monitor);

    [[nodiscard]] ClusterMonitor& clusterMonitor() const { return m_monitor; }
    [[nodiscard]] const std::map<QString, WatchedGroup>& groups() const { return m_groups; }
    /// Null for a group that is not listed.
    [[nodiscard]] const WatchedGroup* find(const QString& name) const;
    [[nodiscard]] bool listed() const { return m_listed; }
    [[nodiscard]] qsizetype unreadCount() const;
    /// Why the list is stale or incomplete.
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }

    /// A page calls this for as long as it shows groups. Those on screen are read in every round, the others in turn.
    /// Once no page asks, only the selected group is read, and slowly, so that its chart goes on.
    void want(const QStringList& onScreen, const QString& selected);
    /// Has the names read once, and nothing more.
    void wantNames();
    /// After a change to a group, whose earlier readings would turn a reset into a rate.
    void restart(const QString& group);

signals:
    void changed();

private:
    void pollIfDue();
    void list();
    void readNextBatch(bool everyGroup);
    void receive(const QStringList& names, std::vector<Result<GroupLag>> lags);

    ClusterMonitor& m_monitor;
    std::map<QString, WatchedGroup> m_groups;
    bool m_listed = false;
    std::optional<Error> m_problem;
    QStringList m_onScreen;
    QString m_selected;
    Clock::time_point m_wantedAt;
    Clock::time_point m_listedAt;
    Clock::time_point m_readAt;
    Task m_listing;
    Task m_reading;
};

} // namespace topicscope
