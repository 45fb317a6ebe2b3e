#include "models/workspace/group_poller.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

constexpr Clock::duration viewedInterval = 2s;
constexpr Clock::duration unviewedInterval = 10s;
constexpr Clock::duration listingInterval = 5s;
/// How many groups that are not on screen are read in one round: at first, and once all have been read.
constexpr size_t firstReadings = 200;
constexpr size_t laterReadings = 40;

// The budget of background polling. A subscription costs requests of its own, where groups share theirs.
constexpr Clock::duration backgroundInterval = 5s;
constexpr Clock::duration backgroundListingInterval = 10s;
constexpr size_t groupsPerSecond = 50;
constexpr size_t subscriptionsPerSecond = 8;
constexpr size_t partitionsPerRound = 10'000;
constexpr size_t lookUpsPerRound = 12;

} // namespace

GroupPoller::GroupPoller(const GatedCluster& cluster, const MetadataPoller& metadata)
    : m_cluster(cluster), m_metadata(metadata), m_listing(listingInterval, [cluster](const std::stop_token& stop) {
          return cluster->groups() ? cluster->groups()->list(stop) : unsupported("list groups");
      })
{
    connect(&m_listing, &Poller::updated, this, &GroupPoller::receiveList);
}

const WatchedGroup* GroupPoller::find(const QString& name) const
{
    const auto found = m_groups.find(name);
    return found == m_groups.end() ? nullptr : &found->second;
}

qsizetype GroupPoller::unreadCount() const
{
    return std::ranges::count_if(m_groups, [](const auto& entry) { return !entry.second.read; });
}

void GroupPoller::pollInBackground()
{
    m_background = true;
    m_listing.pollInBackground(backgroundListingInterval);
}

QMap<QString, qint64> GroupPoller::rhythmsMs() const
{
    QMap<QString, qint64> rhythms = m_assumedRhythmsMs;
    rhythms.removeIf([this](decltype(rhythms)::iterator entry) { return m_listed && !find(entry.key()); });
    for (const auto& [name, group] : m_groups) {
        if (group.progress.commitsRarely()) {
            rhythms[name] = group.progress.rhythm() / 1ms;
        }
    }
    return rhythms;
}

void GroupPoller::assumeRhythms(const QMap<QString, qint64>& rhythmsMs)
{
    m_assumedRhythmsMs = rhythmsMs;
}

void GroupPoller::setOnScreen(const QStringList& groups, const QString& selected)
{
    if (groups != m_onScreen || selected != m_selected) {
        m_onScreen = groups;
        m_selected = selected;
        reschedule();
    }
}

void GroupPoller::refreshAfterChange(const QString& group)
{
    if (const auto found = m_groups.find(group); found != m_groups.end()) {
        found->second.history.forgetConsumption();
    }
    m_maybeGone.insert(group);
    m_listing.refresh();
    restart();
}

Clock::duration GroupPoller::intervalOnScreen() const
{
    return std::max(viewedInterval, chosenInterval());
}

Clock::duration GroupPoller::ownInterval() const
{
    if (viewed()) {
        return viewedInterval;
    }
    return m_background ? backgroundInterval : unviewedInterval;
}

size_t GroupPoller::groupsPerRound() const
{
    const size_t whileViewed = unreadCount() > 0 ? firstReadings : laterReadings;
    if (!m_background) {
        return whileViewed;
    }
    const size_t perSecond =
        m_cluster->groups()->kind() == GroupKind::Subscription ? subscriptionsPerSecond : groupsPerSecond;
    return std::max<size_t>(viewed() ? whileViewed : 0, perSecond * (ownInterval() / 1s));
}

Clock::time_point GroupPoller::nextDue() const
{
    // A late row on screen that the last round left out has just been scrolled to, and need not wait.
    const bool scrolledToLate = std::ranges::any_of(m_onScreen, [this](const QString& name) {
        const WatchedGroup* group = find(name);
        return group && group->lag.time < startedAt() && ageOf(*group).late();
    });
    const bool firstRound = m_background && age().readAt == Clock::time_point() && !m_groups.empty();
    return firstRound || (viewed() && (scrolledToLate || unreadCount() > 0)) ? Clock::now() : Poller::nextDue();
}

QStringList GroupPoller::nextBatch() const
{
    QStringList names = viewed() ? m_onScreen : QStringList();
    names.append(m_selected);
    names.removeIf([this](const QString& name) { return !m_groups.contains(name); });
    // Once the groups on screen have their first figures, the others follow.
    if (readsAll() && std::ranges::all_of(names, [this](const QString& name) { return find(name)->read; })) {
        std::vector<const GroupLag*> stalest;
        stalest.reserve(m_groups.size());
        for (const auto& [name, group] : m_groups) {
            stalest.push_back(&group.lag);
        }
        std::ranges::stable_sort(stalest, {}, &GroupLag::time);
        stalest.resize(std::min(stalest.size(), groupsPerRound()));
        size_t partitions = 0;
        for (auto lag = stalest.begin(); lag != stalest.end() && partitions < partitionsPerRound; ++lag) {
            names.append((*lag)->group.name);
            partitions += (*lag)->partitions.size();
        }
    }
    names.removeDuplicates();
    return names;
}

void GroupPoller::poll()
{
    const QStringList names = nextBatch();
    if (names.isEmpty()) {
        return;
    }
    if (readsAll() && startedAt() - std::exchange(m_lastViewedRound, startedAt()) > LagHistory::longPause) {
        m_viewedSince = startedAt();
    }
    run([cluster = m_cluster, metadata = m_metadata.metadata(),
         names](const std::stop_token& stop) { return readLags(*cluster, *metadata, names, stop); },
        [this, names](std::vector<Result<GroupLag>> lags) { receiveLags(names, std::move(lags)); });
}

void GroupPoller::receiveList()
{
    const Result<GroupList>& list = *m_listing.latest();
    m_problem = list ? list->gap : list.error();
    if (list) {
        m_listed = true;
        for (const Group& group : list->groups) {
            m_groups.try_emplace(group.name, WatchedGroup{{group}});
        }
    }
    if (!m_problem) {
        dropUnlisted(list->groups);
    }
    emit updated();
    reschedule();
}

void GroupPoller::dropUnlisted(const std::vector<Group>& listed)
{
    // While a coordinator moves, one listing can miss a group on both the old broker and the new.
    const QSet<QString> doubtedBefore = std::exchange(m_maybeGone, {});
    for (auto entry = m_groups.begin(); entry != m_groups.end();) {
        const bool missing = !std::ranges::binary_search(listed, entry->first, {}, &Group::name);
        if (missing && doubtedBefore.contains(entry->first)) {
            entry = m_groups.erase(entry);
            continue;
        }
        if (missing) {
            m_maybeGone.insert(entry->first);
        }
        ++entry;
    }
}

void GroupPoller::receiveLags(const QStringList& names, std::vector<Result<GroupLag>> lags)
{
    // A group that waits some rounds for its turn has no gap in its chart for that.
    const auto rounds = m_background ? (std::ssize(m_groups) + names.size() - 1) / names.size() : 1;
    for (qsizetype i = 0; i < names.size(); ++i) {
        const auto found = m_groups.find(names[i]);
        if (found == m_groups.end()) {
            continue;
        }
        WatchedGroup& group = found->second;
        // A mean over a long pause would pass for the present rate. It is kept only for a group that awaits its turn
        // off screen, which would otherwise never have a rate.
        const bool awaitedTurn = group.lag.time >= m_viewedSince && !m_onScreen.contains(names[i]);
        if (Clock::now() - group.lag.time > LagHistory::longPause && !awaitedTurn) {
            group.history.forgetPace();
        }
        group.read = true;
        if (lags[i]) {
            group.lag = std::move(*lags[i]);
        } else {
            // The group's topics stay, so that it does not drop out of their lists, but old numbers must not pass for
            // new.
            for (PartitionLag& partition : group.lag.partitions) {
                partition = {.place = partition.place, .member = partition.member};
            }
            group.lag.error = lags[i].error();
            group.lag.time = Clock::now();
        }
        group.history.add(group.lag, static_cast<double>(Clock::epochMs()) / 1000, rounds * interval());
        if (const qint64 rhythmMs = m_assumedRhythmsMs.take(names[i]); rhythmMs > 0) {
            group.progress.assumeRhythm(rhythmMs * 1ms);
        }
        group.progress.add(group.lag);
    }
    markRead();
    lookUpOldestUnread();
    emit updated();
}

void GroupPoller::lookUpOldestUnread()
{
    struct Wanted {
        /// The selected group comes first, then the live groups, and each group's first partition before its second.
        std::tuple<bool, bool, size_t> rank;
        QString group;
        PartitionLag partition;
    };
    if (m_lookUps.running()) {
        return;
    }
    std::vector<Wanted> wanted;
    for (const auto& [name, group] : m_groups) {
        if (group.lag.time < startedAt()) {
            continue;
        }
        const bool selected = viewed() && name == m_selected;
        const std::vector<PartitionLag> partitions = group.progress.toLookUp(group.lag, selected);
        for (size_t i = 0; i < std::min(partitions.size(), lookUpsPerRound); ++i) {
            wanted.push_back({{!selected, !group.progress.alive(), i}, name, partitions[i]});
        }
    }
    if (wanted.empty()) {
        return;
    }
    std::ranges::stable_sort(wanted, {}, &Wanted::rank);
    wanted.resize(std::min(wanted.size(), lookUpsPerRound));
    std::vector<PartitionLag> partitions;
    std::ranges::transform(wanted, std::back_inserter(partitions), &Wanted::partition);
    m_lookUps.run([cluster = m_cluster, metadata = m_metadata.metadata(), partitions](
                      const std::stop_token& stop) { return readOldestUnread(*cluster, *metadata, partitions, stop); },
                  [this, wanted](const std::vector<OldestUnread>& found) {
                      for (size_t i = 0; i < wanted.size(); ++i) {
                          if (const auto group = m_groups.find(wanted[i].group); group != m_groups.end()) {
                              group->second.progress.learn(wanted[i].partition, found[i]);
                          }
                      }
                      emit updated();
                  });
}

} // namespace topicscope
