#include "models/balance/move_tracker.h"

#include "models/balance/plan_effect.h"
#include "models/base/format.h"

#include <ranges>

namespace topicscope {
namespace {

/// A broker's metadata may trail the controller by this long.
constexpr std::chrono::seconds metadataDelay{8};
constexpr int mostAttempts = 5;
constexpr size_t mostMovesInBatch = 500;

/// How many copies a broker sends or receives, and how much of its throttle their new records take.
class BrokerSlots {
public:
    explicit BrokerSlots(std::int64_t throttle) : m_throttle(throttle) {}

    [[nodiscard]] bool fits(const Move& move, int leader)
    {
        const auto isFree = [this](const Slot& slot, double inflow) {
            return slot.copies == 0 || (slot.copies < copiesPerBroker && slot.inflow + inflow <= m_throttle / 2.0);
        };
        const std::vector<int> added = move.added();
        return added.empty() || (isFree(m_sending[leader], inflowOf(move)) && std::ranges::all_of(added, [&](int id) {
                                     return isFree(m_receiving[id], std::fmax(move.bytesRate, 0));
                                 }));
    }

    void take(const Move& move, int leader)
    {
        const std::vector<int> added = move.added();
        m_sending[leader].copies += added.empty() ? 0 : 1;
        m_sending[leader].inflow += inflowOf(move);
        for (const int broker : added) {
            ++m_receiving[broker].copies;
            m_receiving[broker].inflow += std::fmax(move.bytesRate, 0);
        }
    }

private:
    struct Slot {
        int copies = 0;
        double inflow = 0;
    };

    std::int64_t m_throttle;
    std::map<int, Slot> m_sending;
    std::map<int, Slot> m_receiving;
};

std::vector<int> deadTargets(const Move& move, const Metadata& metadata)
{
    std::vector<int> dead = move.added();
    std::erase_if(dead, [&](int broker) { return metadata.isLive(broker); });
    return dead;
}

QString awaitingText(const std::vector<int>& dead)
{
    return QString("%1 %2 down or out of sync.").arg(brokersText(dead), dead.size() == 1 ? "is" : "are");
}

} // namespace

MoveTracker::MoveTracker(MoveJob& job)
    : m_job(job), m_plan(std::make_shared<Plan>(job.plan)), m_progress(job.plan.moves.size())
{
    for (int index = 0; index < std::ssize(m_progress); ++index) {
        if (job.started.contains(index)) {
            m_progress[index].state = MoveState::Copying;

        } else {
            putBack(index);
        }
    }
}

void MoveTracker::putBack(int index)
{
    m_job.started.erase(index);
    m_progress[index] = {};
    m_waiting.emplace(!m_plan->moves[index].added().empty(), index);
}

void MoveTracker::end(int index, MoveState state, const QString& note)
{
    m_job.started.erase(index);
    m_waiting.erase({!m_plan->moves[index].added().empty(), index});
    m_paces.erase(index);
    m_progress[index] = {state, state == MoveState::Done ? 1 : unknownNumber, unknownNumber, note};
}

bool MoveTracker::isOurs(int index, const OngoingMoves& ongoing) const
{
    const Move& move = m_plan->moves[index];
    const auto found = ongoing.find(move.place);
    return m_job.started.contains(index) && found != ongoing.end() &&
           std::ranges::is_permutation(found->second.target(), move.after);
}

void MoveTracker::observe(const ClusterState& cluster)
{
    m_awaited.clear();
    for (const int index : std::set(m_job.started)) {
        observeStarted(index, cluster);
    }
    // A job that is taken up again finds some of its moves made.
    for (const int index : indexesIn(MoveState::Waiting)) {
        const Move& move = m_plan->moves[index];
        const Partition* partition = cluster.metadata.find(move.place);
        if (partition && partition->replicas == move.after && !cluster.ongoing.contains(move.place)) {
            end(index, MoveState::Done);
        }
    }
}

void MoveTracker::observeStarted(int index, const ClusterState& cluster)
{
    const Move& move = m_plan->moves[index];
    const Partition* partition = cluster.metadata.find(move.place);
    Attempt& attempt = m_attempts[index];
    // While replicas are only added, the list looks the same as afterwards.
    const bool copied =
        partition && std::ranges::all_of(move.added(), [&](int id) { return contains(partition->isr, id); });
    if (isOurs(index, cluster.ongoing)) {
        attempt.accepted = true;
        attempt.missingSince.reset();
        // The controller may also hold a move back for a replica that stays.
        std::vector<int> awaited = deadTargets(move, cluster.metadata);
        std::ranges::copy_if(move.after, std::back_inserter(awaited),
                             [&](int id) { return copied && !contains(partition->isr, id); });
        m_awaited.insert(awaited.begin(), awaited.end());
        m_progress[index].note = awaited.empty() ? QString() : awaitingText(awaited);
        return;
    }
    attempt.missingSince = attempt.missingSince.value_or(Clock::now());
    if (cluster.ongoing.contains(move.place)) {
        end(index, MoveState::Failed, "Another tool is moving the partition elsewhere.");
    } else if (copied && partition->replicas == move.after) {
        end(index, MoveState::Done);
    } else if (Clock::now() - *attempt.missingSince < metadataDelay) {
        return;
    } else if (!partition) {
        end(index, MoveState::Failed, "The topic has been deleted.");
    } else if (partition->replicas == move.after || attempt.revoked) {
        end(index, partition->replicas == move.after ? MoveState::Done : MoveState::Cancelled);
    } else if (!attempt.accepted && attempt.count < mostAttempts) {
        putBack(index);
    } else {
        end(index, MoveState::Failed,
            attempt.accepted ? "Another tool has cancelled or changed the move."
                             : "The controller did not accept the move.");
    }
}

std::map<TopicPartition, std::vector<int>> MoveTracker::stepBack(const ClusterState& cluster)
{
    std::map<TopicPartition, std::vector<int>> targets;
    for (const int index : std::set(m_job.started)) {
        const Move& move = m_plan->moves[index];
        const Partition* partition = cluster.metadata.find(move.place);
        Attempt& attempt = m_attempts[index];
        if (!partition) {
            continue;
        }
        const auto holdsAll = [&](int id) { return contains(partition->isr, id) && cluster.metadata.isLive(id); };
        if (isOurs(index, cluster.ongoing) && std::ranges::none_of(move.before, holdsAll)) {
            m_progress[index].note = "None of the earlier replicas is in sync, so a cancellation could lose records.";
        } else if (isOurs(index, cluster.ongoing)) {
            targets[move.place] = {};
            attempt.revoked = true;
        } else if (partition->replicas == move.before) {
            // A start that this run has sent may yet arrive, or yet show. One from an earlier run has had its time.
            if (attempt.revoked || (attempt.count == 0 && !attempt.accepted)) {
                end(index, MoveState::Cancelled);
            }
        } else if (std::ranges::is_permutation(partition->replicas, move.before)) {
            // Kafka leaves a cancelled move's replicas in the order of its target, which changes the preferred leader.
            targets[move.place] = move.before;
            attempt.revoked = true;
        }
    }
    return targets;
}

OngoingMoves MoveTracker::foreignMoves(OngoingMoves ongoing) const
{
    for (const int index : m_job.started) {
        if (isOurs(index, ongoing)) {
            ongoing.erase(m_plan->moves[index].place);
        }
    }
    return ongoing;
}

bool MoveTracker::mayStart(int index, const ClusterState& cluster)
{
    const Move& move = m_plan->moves[index];
    const Partition* partition = cluster.metadata.find(move.place);
    if (!partition || cluster.ongoing.contains(move.place) ||
        !std::ranges::is_permutation(partition->replicas, move.before)) {
        end(index, MoveState::Failed,
            partition ? "Another tool has moved the partition meanwhile." : "The topic has been deleted.");
        return false;
    }
    const std::vector<int> dead = deadTargets(move, cluster.metadata);
    m_awaited.insert(dead.begin(), dead.end());
    QString& note = m_progress[index].note;
    note = dead.empty() ? QString() : awaitingText(dead);
    if (!partition->leader) {
        note = "Waiting for the partition to get a leader.";
    }
    return note.isEmpty();
}

std::vector<int> MoveTracker::nextBatch(const ClusterState& cluster)
{
    const auto leaderOf = [&](const Move& move) {
        const Partition* partition = cluster.metadata.find(move.place);
        return partition ? partition->leader.value_or(-1) : -1;
    };
    BrokerSlots busy(m_job.throttle);
    for (const int index : m_job.started) {
        // A move that waits for a dead broker takes nothing from its leader.
        if (const Move& move = m_plan->moves[index]; deadTargets(move, cluster.metadata).size() < move.added().size()) {
            busy.take(move, leaderOf(move));
        }
    }
    std::vector<int> batch;
    for (auto next = m_waiting.begin(); next != m_waiting.end() && batch.size() < mostMovesInBatch;) {
        const int index = (next++)->second;
        if (const Move& move = m_plan->moves[index]; mayStart(index, cluster) && busy.fits(move, leaderOf(move))) {
            busy.take(move, leaderOf(move));
            batch.push_back(index);
        }
    }
    return batch;
}

void MoveTracker::dropOverfilling(std::vector<int>& batch, const Storage& storage)
{
    const auto stillToCopy = [&](const Move& move, int broker) {
        const int position = storage.positionOf(move.place);
        const StoredCopy* copy = storage.copyAt(position, broker);
        return std::max<std::int64_t>(storage.sizeAt(position) - (copy ? copy->bytes : 0), 0);
    };
    std::map<int, std::int64_t> incoming;
    const auto book = [&](const Move& move) {
        for (const int broker : move.added()) {
            incoming[broker] += stillToCopy(move, broker);
        }
    };
    for (const int index : m_job.started) {
        book(m_plan->moves[index]);
    }
    std::erase_if(batch, [&](int index) {
        const Move& move = m_plan->moves[index];
        for (const int broker : move.added()) {
            // The broker picks the log directory, so each of its disks must have room.
            const BrokerDisk& disk = storage.diskOf(broker);
            std::int64_t room = roomOnDisk(unknownSize, unknownSize, m_job.diskPercent);
            for (const DirUsage& dir : disk.dirs) {
                room = std::min(room, roomOnDisk(dir.totalBytes, dir.freeBytes, m_job.diskPercent));
            }
            if (stillToCopy(move, broker) > room) {
                end(index, MoveState::Failed,
                    QString("Disk usage has changed: this move could now leave a disk of broker %1 over %2% full.")
                        .arg(broker)
                        .arg(m_job.diskPercent));
                return true;
            }
            if (stillToCopy(move, broker) + incoming[broker] > room || (disk.error && disk.error->isSilence())) {
                return true;
            }
        }
        book(move);
        return false;
    });
}

void MoveTracker::measure(const Storage& storage)
{
    for (const int index : m_job.started) {
        const Move& move = m_plan->moves[index];
        MoveProgress& progress = m_progress[index];
        progress.share = storage.copiedShare(move.place, move.added());
        progress.secondsLeft = unknownNumber;
        if (std::isnan(progress.share)) {
            m_paces.erase(index);
            continue;
        }
        const double bytesLeft = (1 - progress.share) * storage.sizeAt(storage.positionOf(move.place));
        progress.secondsLeft = m_paces[index].add(bytesLeft, Clock::now());
        if (std::isnan(progress.secondsLeft)) {
            // Until the copy has made headway, it is taken to get an even part of the throttle.
            progress.secondsLeft = bytesLeft * std::min<size_t>(m_job.started.size(), copiesPerBroker) / m_job.throttle;
        }
        if (std::isinf(progress.secondsLeft) && progress.note.isEmpty()) {
            progress.note = "The new replica is not catching up with the leader. A higher throttle may help.";
        }
    }
    measureWholeJob();
}

void MoveTracker::measureWholeJob()
{
    double bytesLeft = 0;
    for (size_t index = 0; index < m_progress.size(); ++index) {
        if (m_progress[index].state <= MoveState::Copying) {
            bytesLeft += m_plan->moves[index].bytesToCopy() * (1 - std::fmax(m_progress[index].share, 0));
        }
    }
    m_measuredSecondsLeft = m_jobPace.add(bytesLeft, Clock::now());
}

void MoveTracker::markStarted(int index)
{
    m_waiting.erase({!m_plan->moves[index].added().empty(), index});
    m_job.started.insert(index);
    m_progress[index] = {MoveState::Copying};
    m_attempts[index] = {m_attempts[index].count + 1};
}

void MoveTracker::noteAnswer(int index, const std::optional<Error>& error)
{
    m_attempts[index].accepted = !error;
    // A move whose start is in doubt stays started, until the listing shows whether it runs.
    if (error && !error->leavesDoubt() && !error->isSilence() && !error->temporary) {
        end(index, MoveState::Failed, error->oneLine());
    }
}

std::vector<int> MoveTracker::indexesIn(MoveState state) const
{
    std::vector<int> indexes;
    std::ranges::copy_if(std::views::iota(0, static_cast<int>(m_progress.size())), std::back_inserter(indexes),
                         [&](int index) { return m_progress[index].state == state; });
    return indexes;
}

JobStatus MoveTracker::status(const QString& obstacle) const
{
    JobStatus status{.plan = m_plan, .moves = m_progress, .throttle = m_job.throttle, .obstacle = obstacle};
    if (obstacle.isEmpty() && !m_awaited.empty() && !finished()) {
        const std::vector<int> awaited(m_awaited.begin(), m_awaited.end());
        status.obstacle = QString("Waiting for %1 (down or out of sync).").arg(brokersText(awaited).toLower());
    }
    CopyCost left;
    double all = 0;
    double made = 0;
    double slowest = 0;
    for (size_t index = 0; index < m_progress.size(); ++index) {
        const MoveProgress& progress = m_progress[index];
        // Every move weighs something, so that a job of empty partitions makes progress too.
        const double weight = m_plan->moves[index].bytesToCopy() + 1.0;
        all += weight;
        made += weight * std::fmax(progress.share, 0);
        if (progress.state <= MoveState::Copying) {
            left.add(m_plan->moves[index], 1 - std::fmax(progress.share, 0));
            slowest = std::fmax(slowest, progress.secondsLeft);
        }
    }
    status.share = all > 0 ? made / all : 1;
    status.secondsLeft = finished() ? 0 : std::fmax(left.seconds(m_job.throttle), m_measuredSecondsLeft);
    if (status.obstacle.isEmpty() && std::isinf(slowest)) {
        status.obstacle = "A new replica is not catching up with its leader. A higher throttle may help.";
    }
    return status;
}

} // namespace topicscope
