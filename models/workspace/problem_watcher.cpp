#include "models/workspace/problem_watcher.h"

#include "models/problems/cluster_checks.h"
#include "models/problems/connect_checks.h"
#include "models/problems/group_checks.h"
#include "models/workspace/workspace.h"

#include <QFileInfo>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

constexpr Clock::duration throttleInterval = 15s;
constexpr Clock::duration connectorInterval = 10s;
constexpr Clock::duration trafficInterval = 8s;
/// Every subject has been read twice by the first time, and a stuck partition has shown by the second.
constexpr Clock::duration shortestWarmUp = 7s;
constexpr Clock::duration longestWarmUp = 45s;
constexpr Clock::duration recoveryTime = 30s;
constexpr qint64 longestBreakMs = 900'000;
constexpr std::array kindsOfClients{ProblemKind::RecordsLost,      ProblemKind::OpenTransaction,
                                    ProblemKind::StuckPartition,   ProblemKind::RetentionLoss,
                                    ProblemKind::GroupRebalancing, ProblemKind::LagGrowing,
                                    ProblemKind::TrafficStopped,   ProblemKind::LagThreshold,
                                    ProblemKind::RateThreshold,    ProblemKind::HotPartition};

} // namespace

ProblemWatcher::ProblemWatcher(Workspace& workspace, QString settingsPath)
    : m_workspace(workspace), m_settingsPath(std::move(settingsPath)), m_throttles(throttleInterval)
{
    reloadSettings();
}

void ProblemWatcher::start()
{
    m_startedAt = Clock::now();
    const GatedCluster& cluster = m_workspace.cluster();
    if (cluster->groups()) {
        m_workspace.groups().pollInBackground();
    }
    if (m_workspace.kafkaConnect().client) {
        m_workspace.connectors().pollInBackground(connectorInterval);
    }
    if (cluster->transactions()) {
        m_workspace.blockages().addViewer();
    }
    if (cluster->replicaMover()) {
        m_throttles.prepareEachRead([this] {
            return [cluster = m_workspace.cluster(), metadata = m_workspace.metadataPoller().metadata()](
                       const std::stop_token& stop) { return readLeftThrottles(*cluster, *metadata, false, stop); };
        });
        m_throttles.addViewer();
        connect(&m_workspace, &Workspace::refreshed, this, [this] { m_throttles.refresh(); });
    }
    connect(&m_workspace.rates(), &Poller::updated, this, [this] { m_traffic.add(m_workspace.rates().lastSample()); });
    reschedule();
}

void ProblemWatcher::resume(const WatchState& earlier)
{
    m_awaitsState = false;
    m_resumed = Clock::epochMs() - earlier.ms < longestBreakMs;
    if (m_resumed) {
        m_tracker.resume(earlier.problems);
    }
    m_workspace.groups().assumeRhythms(earlier.rhythmsMs);
    reschedule();
}

WatchState ProblemWatcher::state() const
{
    WatchState state{Clock::epochMs(), m_problems, m_workspace.groups().rhythmsMs()};
    std::ranges::move(m_tracker.unconfirmed(), std::back_inserter(state.problems));
    return state;
}

qsizetype ProblemWatcher::activeCount() const
{
    return std::ranges::count(m_entries, false, [](const ProblemEntry& entry) { return entry.cause().muted; });
}

QStringList ProblemWatcher::blindSpots() const
{
    QStringList spots;
    const auto note = [&](const QString& subject, const std::optional<Error>& error) {
        if (error && !m_workspace.outage()) {
            spots.append(subject + " cannot be fully checked. " +
                         QString(error->summary + ' ' + error->advice).trimmed());
        }
    };
    std::optional<Error> groupError = m_workspace.groups().problem();
    for (const auto& [name, group] : m_workspace.groups().groups()) {
        if (!groupError && group.lag.error && group.lag.error->kind != ErrorKind::NotFound) {
            groupError = group.lag.error;
        }
    }
    note("Groups", groupError);
    note("Transactions", m_workspace.blockages().latest().gap);
    note("Disks", m_workspace.cluster()->logInspector() ? m_workspace.storage().storage()->refusal : std::nullopt);
    note("Throttles", m_throttles.latest() ? firstError(*m_throttles.latest()) : std::nullopt);
    const auto& connectors = m_workspace.connectors().latest();
    note("Connectors", connectors ? firstError(*connectors) : std::nullopt);
    note("Your thresholds and mutes", m_settingsError);
    return spots;
}

bool ProblemWatcher::warmingUp() const
{
    const Clock::duration watched = watchedFor();
    if (watched < shortestWarmUp || watched >= longestWarmUp) {
        return watched < shortestWarmUp;
    }
    const Blockages& blockages = m_workspace.blockages().latest();
    const bool youngTransaction =
        !blockages.lasting.empty() && std::ranges::count(m_problems, ProblemKind::OpenTransaction, &Problem::kind) == 0;
    // Traffic is judged once it has been measured for a while.
    const bool trafficUnjudged = watched < 26s && Load::of(m_workspace.rates().history().current().rates).sum > 0;
    return m_tracker.hasPending() || youngTransaction || trafficUnjudged ||
           std::ranges::any_of(m_workspace.groups().groups(), [&](const auto& entry) {
               const WatchedGroup& group = entry.second;
               const bool undated =
                   watched < 16s && std::isnan(group.progress.lagTime({}).seconds) && group.lag.total().sum > 0;
               return !group.read || undated || group.progress.hasSuspects();
           });
}

void ProblemWatcher::reloadSettings()
{
    const QDateTime modified = QFileInfo(m_settingsPath).lastModified();
    if (std::exchange(m_settingsModified, modified) != modified) {
        const auto loaded = WatchSettings::load(m_settingsPath);
        m_settingsError = firstError(loaded);
        m_settings = loaded.value_or(m_settings);
    }
}

Result<> ProblemWatcher::changeSettings(const std::function<void(WatchSettings&)>& change)
{
    return WatchSettings::update(m_settingsPath, change).map([this](const WatchSettings& changed) {
        m_settings = changed;
        m_trafficCheckedAt = {};
        refresh();
    });
}

void ProblemWatcher::poll()
{
    if (!wanted()) {
        return;
    }
    reloadSettings();
    m_throttles.setChosenInterval(m_workspace.rates().chosenInterval());
    Findings findings = m_tracker.beginRound();
    if (const auto& outage = m_workspace.outage()) {
        m_recoveredAt = Clock::now() + recoveryTime;
        checkOutage(*outage, m_workspace.lastAnswer(), findings);
        for (int kind = 0; kind < problemKindIds.size(); ++kind) {
            findings.unreadKinds.insert(static_cast<ProblemKind>(kind));
        }
    } else if (Clock::now() < m_recoveredAt) {
        checkCluster(findings);
        findings.unreadKinds.insert(kindsOfClients.begin(), kindsOfClients.end());
    } else {
        checkCluster(findings);
        checkGroups(findings);
        checkTraffic(findings);
    }
    std::vector<ProblemChange> changes = m_tracker.endRound(std::move(findings));
    m_problems = m_tracker.ranked();
    for (Problem& problem : m_problems) {
        problem.muted = m_settings.muted.contains(problem.muteKey());
    }
    m_entries = entriesOf(m_problems);
    for (ProblemChange& change : changes) {
        change.problem.muted = m_settings.muted.contains(change.problem.muteKey());
    }
    markRead();
    if (!changes.empty()) {
        emit problemsChanged(changes);
    }
    emit updated();
}

void ProblemWatcher::checkCluster(Findings& findings)
{
    const Storage& storage = *m_workspace.storage().storage();
    const ClusterSummary summary = summarise(m_workspace.metadata(), m_workspace.rates().history().current(), 1);
    checkBrokers(summary, findings);
    checkReplicas(m_workspace.metadata(), findings);
    checkDisks(storage, m_settings.diskPercent, findings);
    if (const auto& connectors = m_workspace.connectors().latest(); connectors && *connectors) {
        checkConnectors(**connectors, findings);
    } else if (m_workspace.kafkaConnect().client) {
        findings.unreadKinds.insert(ProblemKind::ConnectorFailed);
    }

    const Rebalancer& rebalancer = m_workspace.rebalancer();
    if (summary.moving > 0 || rebalancer.active() || (rebalancer.found() && rebalancer.found()->runsElsewhere)) {
        m_lastMove = Clock::now();
        return;
    }
    if (m_workspace.cluster()->replicaMover()) {
        static const Storage unknown;
        // Sizes from before the last move would bring back the problem that the move has mended.
        checkBalance(summary, m_workspace.storage().age().readAt > m_lastMove + ownInterval() ? storage : unknown,
                     findings);
    }
    if (const auto& left = m_throttles.latest(); left && *left) {
        checkThrottles(**left, findings);
    } else {
        findings.unreadKinds.insert(ProblemKind::ForgottenThrottle);
    }
}

void ProblemWatcher::checkGroups(Findings& findings)
{
    const GroupSurroundings surroundings{*m_workspace.cluster(), m_workspace.metadata(),
                                         *m_workspace.storage().storage(), m_settings.thresholds};
    const Blockages& blockages = m_workspace.blockages().latest();
    std::map<TopicPartition, QStringList> waiting;
    for (const auto& [name, group] : m_workspace.groups().groups()) {
        checkGroup(group, surroundings, findings);
        for (const PartitionLag& partition :
             blockages.lasting.empty() ? std::span<const PartitionLag>() : std::span(group.lag.partitions)) {
            if (group.progress.stall(partition.place) == Stall::Transaction) {
                waiting[partition.place].append(name);
            }
        }
    }
    if (!m_workspace.groups().listed()) {
        for (const Problem* problem : std::as_const(findings.open)) {
            if (!problem->group.isEmpty()) {
                findings.unreadGroups.insert(problem->group);
            }
        }
    }
    checkTransactions(blockages, waiting, findings);
}

void ProblemWatcher::checkTraffic(Findings& findings)
{
    if (Clock::now() - m_trafficCheckedAt >= trafficInterval) {
        m_trafficCheckedAt = startedAt();
        m_trafficProblems =
            m_traffic.check(m_workspace.metadata(), m_workspace.rates().history(), m_settings.thresholds, findings);
    }
    std::ranges::copy(m_trafficProblems, std::back_inserter(findings.found));
}

} // namespace topicscope
