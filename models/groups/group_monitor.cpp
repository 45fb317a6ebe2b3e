#include "models/groups/group_monitor.h"

#include <QDateTime>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

// A little short of whole seconds, as polls are started by the samples of the rates.
constexpr auto readInterval = 1900ms;
constexpr auto listInterval = 4900ms;
constexpr auto unwatchedInterval = 9900ms;
/// Of the groups that are not on screen, in one round.
constexpr size_t firstReadings = 200;
constexpr size_t laterReadings = 40;

} // namespace

GroupMonitor::GroupMonitor(ClusterMonitor& monitor) : m_monitor(monitor)
{
    connect(&monitor, &ClusterMonitor::sampled, this, &GroupMonitor::pollIfDue);
}

const WatchedGroup* GroupMonitor::find(const QString& name) const
{
    const auto found = m_groups.find(name);
    return found == m_groups.end() ? nullptr : &found->second;
}

qsizetype GroupMonitor::unreadCount() const
{
    return std::ranges::count_if(m_groups, [](const auto& entry) { return !entry.second.read; });
}

void GroupMonitor::want(const QStringList& onScreen, const QString& selected)
{
    m_onScreen = onScreen;
    m_selected = selected;
    m_wantedAt = Clock::now();
    pollIfDue();
}

void GroupMonitor::wantNames()
{
    if (!m_listing.running() && Clock::now() - m_listedAt >= listInterval) {
        list();
    }
}

void GroupMonitor::restart(const QString& group)
{
    if (const auto found = m_groups.find(group); found != m_groups.end()) {
        found->second.history.forgetPace();
    }
    m_listing.cancel();
    m_reading.cancel();
    m_listedAt = {};
    m_readAt = {};
    pollIfDue();
}

void GroupMonitor::pollIfDue()
{
    const auto now = Clock::now();
    const bool wanted = now - m_wantedAt < 3s;
    if (wanted) {
        wantNames();
    }
    const bool due = wanted ? now - m_readAt >= readInterval || unreadCount() > 0 : now - m_readAt >= unwatchedInterval;
    if (due && !m_reading.running()) {
        readNextBatch(wanted);
    }
}

void GroupMonitor::list()
{
    m_listedAt = Clock::now();
    m_listing.run([cluster = m_monitor.cluster()](const std::stop_token& stop) { return cluster->groups().list(stop); },
                  [this](const Result<GroupList>& list) {
                      m_problem = list ? list->gap : list.error();
                      m_listed = m_listed || list;
                      for (const Group& group : list ? list->groups : std::vector<Group>()) {
                          m_groups.try_emplace(group.name, WatchedGroup{{group}});
                      }
                      std::erase_if(m_groups, [&](const auto& entry) {
                          return !m_problem && !std::ranges::binary_search(list->groups, entry.first, {}, &Group::name);
                      });
                      emit changed();
                      pollIfDue();
                  });
}

void GroupMonitor::readNextBatch(bool everyGroup)
{
    QStringList names = everyGroup ? m_onScreen : QStringList();
    names.append(m_selected);
    names.removeIf([this](const QString& name) { return !m_groups.contains(name); });
    // Once those on screen have their first figures, the others follow.
    if (everyGroup && std::ranges::all_of(names, [this](const QString& name) { return find(name)->read; })) {
        std::vector<const GroupLag*> stalest;
        stalest.reserve(m_groups.size());
        for (const auto& [name, group] : m_groups) {
            stalest.push_back(&group.lag);
        }
        std::ranges::stable_sort(stalest, {}, &GroupLag::time);
        stalest.resize(std::min(stalest.size(), unreadCount() > 0 ? firstReadings : laterReadings));
        for (const GroupLag* lag : stalest) {
            names.append(lag->group.name);
        }
    }
    names.removeDuplicates();
    if (names.isEmpty()) {
        return;
    }
    m_readAt = Clock::now();
    m_reading.run([cluster = m_monitor.cluster(), metadata = m_monitor.sharedMetadata(),
                   names](const std::stop_token& stop) { return readLags(*cluster, *metadata, names, stop); },
                  [this, names](std::vector<Result<GroupLag>> lags) { receive(names, std::move(lags)); });
}

void GroupMonitor::receive(const QStringList& names, std::vector<Result<GroupLag>> lags)
{
    for (qsizetype i = 0; i < names.size(); ++i) {
        const auto found = m_groups.find(names[i]);
        if (found == m_groups.end()) {
            continue;
        }
        WatchedGroup& group = found->second;
        group.read = true;
        if (lags[i]) {
            group.lag = std::move(*lags[i]);
        } else {
            // Its topics stay, so that it does not drop out of their lists, but old numbers must not pass for new.
            for (PartitionLag& partition : group.lag.partitions) {
                partition = {.place = partition.place, .member = partition.member};
            }
            group.lag.error = lags[i].error();
            group.lag.time = Clock::now();
        }
        group.history.add(group.lag, QDateTime::currentMSecsSinceEpoch() / 1000.0);
    }
    emit changed();
    pollIfDue();
}

} // namespace topicscope
