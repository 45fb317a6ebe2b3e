#pragma once

#include "models/groups/watched_group.h"
#include "models/workspace/metadata_poller.h"
#include "models/workspace/value_poller.h"

#include <QMap>
#include <QSet>

namespace topicscope {

/// Keeps the lag of the cluster's groups. While it is viewed, the groups on screen are read in every round and the
/// others in turn. Otherwise only the selected group is read, and slowly, so that its chart goes on, unless all are
/// polled in the background.
class GroupPoller : public Poller {
    Q_OBJECT

public:
    /// The metadata poller must outlive this one.
    GroupPoller(const GatedCluster& cluster, const MetadataPoller& metadata);

    /// Polls the groups' names. A page that shows groups views both pollers.
    [[nodiscard]] ValuePoller<GroupList>& listing() { return m_listing; }
    [[nodiscard]] const std::map<QString, WatchedGroup>& groups() const { return m_groups; }
    /// Null for a group that is not listed.
    [[nodiscard]] const WatchedGroup* find(const QString& name) const;
    [[nodiscard]] bool listed() const { return m_listed; }
    [[nodiscard]] qsizetype unreadCount() const;
    /// Why the list is stale or incomplete.
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    [[nodiscard]] Age ageOf(const WatchedGroup& group) const { return {group.lag.time, intervalOnScreen()}; }

    /// Keeps listing the groups, and reading them in turn, without a viewer.
    void pollInBackground();
    /// Of the groups that commit rarely, in milliseconds.
    [[nodiscard]] QMap<QString, qint64> rhythmsMs() const;
    /// Judges these groups by the rhythms that an earlier watch has learned, until they show their own.
    void assumeRhythms(const QMap<QString, qint64>& rhythmsMs);
    void setOnScreen(const QStringList& groups, const QString& selected);
    /// Call this after a change to a group, whose earlier readings would turn a reset into a rate.
    void refreshAfterChange(const QString& group);

protected:
    void poll() override;
    [[nodiscard]] Clock::duration ownInterval() const override;
    [[nodiscard]] bool wanted() const override { return readsAll() || !m_selected.isEmpty(); }
    [[nodiscard]] Clock::time_point nextDue() const override;

private:
    [[nodiscard]] bool readsAll() const { return viewed() || m_background; }
    /// How many groups that are not on screen one round may read.
    [[nodiscard]] size_t groupsPerRound() const;
    [[nodiscard]] Clock::duration intervalOnScreen() const;
    [[nodiscard]] QStringList nextBatch() const;
    void receiveList();
    void dropUnlisted(const std::vector<Group>& listed);
    void receiveLags(const QStringList& names, std::vector<Result<GroupLag>> lags);
    void lookUpOldestUnread();

    GatedCluster m_cluster;
    const MetadataPoller& m_metadata;
    ValuePoller<GroupList> m_listing;
    std::map<QString, WatchedGroup> m_groups;
    /// Groups that the last listing left out, or that have just been changed. They go if the next listing lacks them.
    QSet<QString> m_maybeGone;
    bool m_listed = false;
    std::optional<Error> m_problem;
    QStringList m_onScreen;
    QString m_selected;
    /// When the groups were last read, and since when they have been read without a long pause.
    Clock::time_point m_lastViewedRound;
    Clock::time_point m_viewedSince;
    bool m_background = false;
    /// For the groups that have not been read since they were given.
    QMap<QString, qint64> m_assumedRhythmsMs;
    Task m_lookUps;
};

} // namespace topicscope
