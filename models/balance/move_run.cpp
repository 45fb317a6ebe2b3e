#include "models/balance/move_run.h"

#include "models/balance/elections.h"
#include "models/balance/move_tracker.h"
#include "models/balance/throttle_keeper.h"
#include "models/base/format.h"
#include "models/cluster/changes.h"

#include <ranges>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

class MoveRunner {
public:
    MoveRunner(const JobRun& run, const MoveJournal& journal, MoveJob& job, const Permit& permit)
        : m_run(run), m_mover(*run.cluster->replicaMover()), m_journal(journal), m_job(job), m_permit(permit),
          m_tracker(job), m_throttles(m_mover, permit, journal, job)
    {
    }

    JobOutcome run()
    {
        m_outcome.cancelled = m_job.movesEnded || m_run.stop.stop_requested();
        while (!m_outcome.cancelled && !m_tracker.finished()) {
            const auto began = Clock::now();
            if (const auto done = round(); !done) {
                m_outcome.notes.append("The job had to stop. " + done.error().oneLine());
                m_outcome.tidy = false;
                m_outcome.cancelled = true;
            } else if (!m_tracker.finished()) {
                // A large cluster's metadata takes long to read, so it is read less often.
                sleepUntil(Clock::now() + std::clamp<Clock::duration>((Clock::now() - began) * 4, 400ms, 5s),
                           m_run.stop);
                takeRequests();
            }
        }
        if (m_outcome.cancelled) {
            cancel();
        }
        if (!m_job.movesEnded) {
            elect();
        }
        if (!m_outcome.cancelled && !m_job.plan.drained.empty()) {
            checkDrained();
        }
        tidyUp();
        return m_outcome;
    }

    [[nodiscard]] std::vector<ValueChange> throttleChanges() const { return m_throttles.changes(); }

private:
    [[nodiscard]] const Move& moveAt(int index) const { return m_job.plan.moves[index]; }

    void takeRequests()
    {
        const JobRequest request = m_journal.takeRequest();
        m_outcome.cancelled = request.cancel || m_run.stop.stop_requested();
        if (request.paused) {
            m_run.controls.paused = *request.paused;
        }
        const std::int64_t chosen = m_run.controls.throttle.exchange(0);
        if (const std::int64_t throttle = request.throttle.value_or(chosen); throttle > 0) {
            m_job.throttle = throttle;
            m_tracker.resetPace();
            m_enforceAt = {};
            std::ignore = m_journal.update(m_job);
        }
    }

    void report(const QString& obstacle)
    {
        m_outcome.status = m_tracker.status(obstacle);
        m_outcome.status.paused = m_run.controls.paused && !m_tracker.finished();
        m_run.report(m_outcome.status);
    }

    /// The moves are listed first. One that ends in between then shows as ongoing, and never as lost.
    Result<ClusterState> look(const std::stop_token& stop)
    {
        return m_mover.listMoves(stop).and_then([&](OngoingMoves&& ongoing) {
            return m_run.cluster->metadata(Cluster::Detail::None, stop).map([&](Metadata&& metadata) {
                markMoves(metadata, ongoing);
                return ClusterState{std::move(ongoing), std::move(metadata)};
            });
        });
    }

    /// Fails only for a cause that waiting does not mend.
    Result<> round()
    {
        const auto cluster = look(m_run.stop);
        if (m_run.stop.stop_requested()) {
            return {};
        }
        if (!cluster) {
            report("Waiting for the cluster. " + cluster.error().summary);
            return cluster.error().kind == ErrorKind::NotAuthorized ? Failure(cluster.error()) : Result<>();
        }
        const std::set<int> startedBefore = m_job.started;
        m_tracker.observe(*cluster);
        std::vector<int> batch = m_run.controls.paused ? std::vector<int>() : m_tracker.nextBatch(*cluster);
        const Storage storage = readSizes(cluster->metadata, batch);
        m_tracker.dropOverfilling(batch, storage);
        m_tracker.measure(storage);

        // A broker that returns, or another tool that ends, may lack the throttle, so it is checked again and again.
        if (!batch.empty() || m_job.started != startedBefore || Clock::now() >= m_enforceAt) {
            if (auto throttled = throttle(batch, *cluster); !throttled) {
                return throttled;
            }
        }
        if (auto started = batch.empty() && m_job.started == startedBefore ? Result<>() : start(batch); !started) {
            return started;
        }
        report(m_throttleProblem);
        return {};
    }

    /// Of the partitions that are moving, or are about to.
    Storage readSizes(const Metadata& metadata, std::vector<int> indexes)
    {
        indexes.insert(indexes.end(), m_job.started.begin(), m_job.started.end());
        std::set<QString> topics;
        std::set<int> brokers;
        for (const int index : indexes) {
            if (const Move& move = moveAt(index); !move.added().empty()) {
                topics.insert(move.place.topic);
                brokers.insert(move.before.begin(), move.before.end());
                brokers.insert(move.after.begin(), move.after.end());
            }
        }
        Metadata part;
        std::ranges::copy_if(metadata.brokers, std::back_inserter(part.brokers),
                             [&](const Broker& each) { return brokers.contains(each.id); });
        std::ranges::copy_if(metadata.topics, std::back_inserter(part.topics),
                             [&](const Topic& each) { return topics.contains(each.name); });
        LogInspector* inspector = m_run.cluster->logInspector();
        return Storage::of(part, inspector ? inspector->readLogDirs(part, false, m_run.stop) : LogDirs());
    }

    /// Takes each move out of the batch whose throttle could not be set.
    Result<> throttle(std::vector<int>& batch, const ClusterState& cluster)
    {
        std::vector<const Move*> moves;
        const auto toMove = [this](int index) { return &moveAt(index); };
        std::ranges::transform(m_job.started, std::back_inserter(moves), toMove);
        std::ranges::transform(batch, std::back_inserter(moves), toMove);
        const auto failures = m_throttles.enforce(moves, cluster.metadata, m_tracker.foreignMoves(cluster.ongoing));
        if (!failures) {
            return Failure(failures.error());
        }
        m_enforceAt = Clock::now() + 3s;
        m_throttleProblem = m_throttles.foreignRatesNote();
        for (const auto& [key, error] : *failures) {
            m_throttleProblem = QString("The %1 could not be set. %2").arg(key.text(), error.summary);
            if (!error.isSilence() && !error.temporary && !error.leavesDoubt() && error.kind != ErrorKind::NotFound) {
                return fail(error.kind, m_throttleProblem, error.detail, error.advice);
            }
        }
        std::erase_if(batch, [&](int index) {
            return std::ranges::any_of(ThrottleKeeper::keysOf(moveAt(index)),
                                       [&](const ThrottleKey& key) { return failures->contains(key); });
        });
        return {};
    }

    Result<> start(const std::vector<int>& batch)
    {
        std::map<TopicPartition, std::vector<int>> targets;
        for (const int index : m_run.stop.stop_requested() ? std::vector<int>() : batch) {
            m_tracker.markStarted(index);
            targets[moveAt(index).place] = moveAt(index).after;
        }
        if (auto saved = m_journal.update(m_job); !saved || targets.empty()) {
            return saved;
        }
        // No stop may cut this short, or a cancellation could overtake the start.
        const Refusals refusals = m_mover.reassign(m_permit, targets, {});
        for (const int index : batch) {
            const auto refusal = refusals.find(moveAt(index).place);
            m_tracker.noteAnswer(index, refusal == refusals.end() ? std::nullopt : std::optional(refusal->second));
        }
        const bool forbidden = !refusals.empty() && refusals.begin()->second.kind == ErrorKind::NotAuthorized;
        return forbidden ? Failure(refusals.begin()->second) : Result<>();
    }

    void cancel()
    {
        std::optional<Error> problem;
        const auto deadline = Clock::now() + 15s;
        do {
            const auto cluster = look({});
            problem = cluster ? cancelStarted(*cluster) : cluster.error();
            if (problem && problem->kind == ErrorKind::NotAuthorized) {
                break;
            }
        } while (!m_job.started.empty() && Clock::now() < deadline && sleepUntil(Clock::now() + 200ms, {}));
        for (const int index : m_tracker.indexesIn(MoveState::Waiting)) {
            m_tracker.end(index, MoveState::Cancelled);
        }
        if (!m_job.started.empty()) {
            m_outcome.tidy = false;
            m_outcome.notes.append(
                QString("%1 could not be cancelled, and may still run. %2")
                    .arg(format::counted(std::ssize(m_job.started), "move"),
                         problem ? problem->oneLine() : m_tracker.status({}).moves[*m_job.started.begin()].note)
                    .trimmed());
        }
    }

    /// Returns the first refusal.
    std::optional<Error> cancelStarted(const ClusterState& cluster)
    {
        m_tracker.observe(cluster);
        const auto targets = m_tracker.stepBack(cluster);
        const Refusals refusals = targets.empty() ? Refusals() : m_mover.reassign(m_permit, targets, {});
        return refusals.empty() ? std::nullopt : std::optional(refusals.begin()->second);
    }

    void elect()
    {
        std::vector<TopicPartition> places;
        for (const int index : m_tracker.indexesIn(MoveState::Done)) {
            places.push_back(moveAt(index).place);
        }
        // A new replica may take a moment to be known as in sync.
        Refusals refusals;
        for (int attempt = 0; attempt < (m_outcome.cancelled ? 1 : 6) && !places.empty(); ++attempt) {
            sleepUntil(Clock::now() + attempt * 300ms, {});
            refusals = electInBatches(m_mover, m_permit, places, {});
            const auto refused = std::views::keys(refusals);
            places.assign(refused.begin(), refused.end());
        }
        if (!places.empty()) {
            m_outcome.tidy = false;
            m_outcome.notes.append(QString("The preferred leader of %1 was not elected. %2")
                                       .arg(placesText(places), refusals.begin()->second.summary));
        }
    }

    /// A topic that was created since the plan may have replicas on a broker that is about to be switched off.
    void checkDrained()
    {
        const std::vector<int>& drained = m_job.plan.drained;
        const auto metadata = m_run.cluster->metadata(Cluster::Detail::None, {});
        std::set<TopicPartition> left;
        for (const Topic& topic : metadata ? std::span(metadata->topics) : std::span<const Topic>()) {
            for (const Partition& partition : topic.partitions) {
                if (std::ranges::find_first_of(partition.replicas, drained) != partition.replicas.end()) {
                    left.insert({topic.name, partition.id});
                }
            }
        }
        // This broker's metadata may be older than what the job has seen.
        for (const int index : m_tracker.indexesIn(MoveState::Done)) {
            if (std::ranges::find_first_of(moveAt(index).after, drained) == moveAt(index).after.end()) {
                left.erase(moveAt(index).place);
            }
        }
        const QString brokers = brokersText(drained).toLower();
        m_outcome.tidy &= metadata && left.empty();
        if (!metadata) {
            m_outcome.notes.append(QString("Could not check whether replicas are left on %1.").arg(brokers));
        } else if (left.empty()) {
            m_outcome.notes.append(QString("No replica is left on %1.").arg(brokers));
        } else {
            m_outcome.notes.append(QString("Replicas of %1 are still on %2. Plan the drain again.")
                                       .arg(placesText({left.begin(), left.end()}), brokers));
        }
    }

    void tidyUp()
    {
        m_job.movesEnded = m_job.started.empty();
        std::ignore = m_journal.update(m_job);
        const QStringList left = m_throttles.restore();
        m_outcome.notes += left;
        m_outcome.tidy &= m_throttles.onlyKeptForOthers();
        m_outcome.leftBehind = !m_job.movesEnded || !m_job.throttles.empty();
        if (!m_outcome.leftBehind) {
            m_journal.remove();
        } else if (const auto saved = m_journal.update(m_job); !saved) {
            m_outcome.notes.append(saved.error().oneLine());
        }
        report({});
        std::map<QString, std::vector<TopicPartition>> failures;
        for (const int index : m_tracker.indexesIn(MoveState::Failed)) {
            failures[m_outcome.status.moves[index].note].push_back(moveAt(index).place);
        }
        for (const auto& [cause, places] : failures | std::views::take(10)) {
            m_outcome.notes.append(QString("The move of %1 failed. %2").arg(placesText(places), cause));
        }
    }

    const JobRun& m_run;
    ReplicaMover& m_mover;
    const MoveJournal& m_journal;
    MoveJob& m_job;
    const Permit& m_permit;
    MoveTracker m_tracker;
    ThrottleKeeper m_throttles;
    Clock::time_point m_enforceAt;
    QString m_throttleProblem;
    JobOutcome m_outcome;
};

ValueChange replicaChange(const Move& move)
{
    return {"replicas of " + logName(move.place), joinIds(move.before, ','), joinIds(move.after, ',')};
}

} // namespace

QString JobOutcome::text() const
{
    return (QStringList(onlyThrottles ? QString(leftBehind ? "Some throttles are still set."
                                                           : "The earlier throttles are restored.")
                                      : status.text()) +
            notes)
        .join('\n');
}

Result<JobOutcome> runMoves(const JobRun& run, const MoveJournal& journal, MoveJob job)
{
    const bool onlyThrottles = job.movesEnded;
    const QString partitions = format::counted(std::ssize(job.plan.moves), "partition");
    Intent intent{"Tidy up after moving " + partitions};
    if (!onlyThrottles && !run.stop.stop_requested()) {
        intent = {.action = QString("Move %1, throttled to %2").arg(partitions, format::byteRate(job.throttle)),
                  .requested = job.plan.moves.size()};
        std::ranges::transform(job.plan.moves, std::back_inserter(intent.values), replicaChange);
    }
    auto permit = run.cluster.gate().admit(intent);
    if (!permit) {
        return Failure(permit.error());
    }
    MoveRunner runner(run, journal, job, *permit);
    JobOutcome outcome = runner.run();
    outcome.onlyThrottles = onlyThrottles;

    const JobStatus& status = outcome.status;
    const ChangeCounts counts{std::ssize(status.moves), status.count(MoveState::Done), status.count(MoveState::Failed),
                              status.count(MoveState::Copying)};
    ChangeReport report{ChangeOutcome::Done, outcome.text().replace('\n', ' '), std::nullopt, runner.throttleChanges()};
    if (intent.requested) {
        report.outcome = counts.outcome();
        report.counts = counts;
    }
    report.outcome = report.outcome == ChangeOutcome::Done && !outcome.tidy ? ChangeOutcome::Partial : report.outcome;
    for (size_t index = 0; index < status.moves.size() && !onlyThrottles; ++index) {
        if (const MoveState state = status.moves[index].state;
            state == MoveState::Done || state == MoveState::Copying) {
            report.values->push_back(replicaChange(job.plan.moves[index]));
        }
    }
    run.cluster.gate().finish(std::move(*permit), report);
    return outcome;
}

} // namespace topicscope
