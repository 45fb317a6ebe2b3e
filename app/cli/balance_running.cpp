#include "app/cli/balance_actions.h"
#include "app/cli/sizes.h"
#include "models/balance/elections.h"
#include "models/balance/move_jobs.h"
#include "models/balance/plan_effect.h"
#include "models/balance/plan_file.h"
#include "models/cluster/changes.h"

namespace topicscope::cli {
namespace {

using namespace std::chrono_literals;

const QString tidyAdvice = "Run balance --cancel to tidy up.";

/// Prints each move as it ends, and the progress every few seconds.
class JobPrinter {
public:
    explicit JobPrinter(bool json) : m_json(json) {}

    void operator()(const JobStatus& status)
    {
        m_printed.resize(status.moves.size());
        for (size_t index = 0; index < status.moves.size(); ++index) {
            if (status.moves[index].state > MoveState::Copying && !m_printed[index]) {
                m_printed[index] = true;
                print(status.plan->moves[index], status.moves[index]);
            }
        }
        std::fflush(stdout);
        const bool running = status.count(MoveState::Copying) + status.count(MoveState::Waiting) > 0;
        if (const bool news = std::exchange(m_obstacle, status.obstacle) != status.obstacle;
            running && (news || Clock::now() >= m_nextLine)) {
            m_nextLine = Clock::now() + 5s;
            printMessage(format::percent(status.share) + " copied. " + status.text());
            printCopies(status);
        }
    }

private:
    static void printCopies(const JobStatus& status)
    {
        int linesLeft = 5;
        for (size_t index = 0; index < status.moves.size() && linesLeft > 0; ++index) {
            if (const MoveProgress& progress = status.moves[index];
                progress.state == MoveState::Copying && progress.share >= 0) {
                printMessage(
                    QString("  %1: %2").arg(logName(status.plan->moves[index].place), format::percent(progress.share)) +
                    (std::isfinite(progress.secondsLeft) ? ", about " + format::duration(progress.secondsLeft) + " left"
                                                         : ""));
                --linesLeft;
            }
        }
    }

    void print(const Move& move, const MoveProgress& progress) const
    {
        const QString& state = moveStateNames[static_cast<int>(progress.state)];
        if (m_json) {
            printJson({{"topic", move.place.topic},
                       {"partition", move.place.partition},
                       {"earlier_replicas", toJson(move.before)},
                       {"replicas", toJson(move.after)},
                       {"state", state},
                       {"note", progress.note.isEmpty() ? QJsonValue() : progress.note}});
        } else {
            printLine(QStringList{logName(move.place), move.route(), state, progress.note}.join('\t').trimmed());
        }
    }

    bool m_json;
    std::vector<bool> m_printed;
    QString m_obstacle;
    Clock::time_point m_nextLine;
};

int reportOutcome(const Result<JobOutcome>& outcome, bool cancelling)
{
    if (!outcome) {
        return reportFailure(outcome.error());
    }
    for (const QString& line : outcome->text().split('\n')) {
        printMessage(line);
    }
    if (outcome->leftBehind) {
        printMessage("Once the cause is fixed, run balance --cancel to tidy up. If a broker is gone for good, run "
                     "balance --forget.");
    }
    return outcome->succeeded() || (outcome->tidy && cancelling) ? Success : Failed;
}

/// Whether the job was made from this plan. The job lacks the moves that had been made already.
bool isJobOf(const MoveJob& job, const Plan& plan, const Metadata& metadata)
{
    std::map<TopicPartition, std::vector<int>> targets;
    for (const Move& move : job.plan.moves) {
        targets[move.place] = move.after;
    }
    const bool covered = std::ranges::all_of(plan.moves, [&](const Move& move) {
        const auto target = targets.extract(move.place);
        const Partition* partition = metadata.find(move.place);
        return target ? target.mapped() == move.after : partition && partition->replicas == move.after;
    });
    return covered && targets.empty() && (plan.clusterId.isEmpty() || plan.clusterId == job.plan.clusterId);
}

/// Hands the request to the process that runs the job, and prints `done` once that process has taken it.
int askRunningJob(const Connection& connection, const JobRequest& request, const QString& done,
                  const std::stop_token& stop)
{
    const MoveJournal journal(connection.metadata.clusterId);
    const auto sent = connection.cluster.gate().checkWritable("Control a reassignment job").and_then([&] {
        return journal.exists() && journal.running()
                   ? journal.send(request)
                   : fail(ErrorKind::NotFound, "Topicscope is not running a reassignment job on this cluster.");
    });
    if (!sent) {
        mentionInterruptedJob(connection.metadata.clusterId);
        return reportFailure(sent.error());
    }
    for (const auto deadline = Clock::now() + 30s; journal.requestWaits();) {
        if (Clock::now() > deadline || !sleepUntil(Clock::now() + 100ms, stop)) {
            return reportFailure({.summary = "The job has not acknowledged the request yet."});
        }
    }
    printMessage(journal.exists() ? done : "The job has ended.");
    return Success;
}

void printOngoingMove(const Move& move, const Partition& partition, double share, bool ours, Table* table)
{
    if (table) {
        table->append({move.place.topic, QString::number(partition.id), move.route(), format::bytes(move.size),
                       format::percent(share), ours ? "Topicscope" : "another tool"});
        return;
    }
    printJson({{"topic", move.place.topic},
               {"partition", partition.id},
               {"replicas", toJson(partition.replicas)},
               {"adding_replicas", toJson(partition.adding)},
               {"removing_replicas", toJson(partition.removing)},
               {"size_bytes", knownOrNull(move.size)},
               {"copied_share", std::isnan(share) ? QJsonValue() : share},
               {"ours", ours}});
}

} // namespace

void mentionInterruptedJob(const QString& clusterId)
{
    const MoveJournal journal(clusterId);
    if (!journal.exists() || journal.running()) {
        return;
    }
    if (const auto job = journal.read(); !job) {
        printMessage("Warning: " + job.error().oneLine());
    } else if (*job) {
        printMessage(
            "Warning: " + (*job)->interruptionText() + ' ' +
            ((*job)->movesEnded ? tidyAdvice : "Run balance --resume to go on, or balance --cancel to tidy up."));
    }
}

int executePlan(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop)
{
    const auto plan = loadPlan(given.planToExecute);
    const auto writable =
        plan ? connection.cluster.gate().checkWritable("Carry out the plan " + given.planToExecute) : Result<>();
    if (const auto error = firstError(plan, writable)) {
        return reportFailure(*error);
    }
    const auto earlier = MoveJournal(connection.metadata.clusterId).read().value_or(std::nullopt);
    if (earlier && !earlier->movesEnded && isJobOf(*earlier, *plan, connection.metadata)) {
        return resumeMoves(given, connection, stop);
    }
    const auto prepared = checkNoOtherJob(connection.metadata.clusterId).and_then([&] {
        return preparePlan(*connection.cluster, *plan, given.goal.diskPercent, stop);
    });
    if (!prepared) {
        mentionInterruptedJob(connection.metadata.clusterId);
        return reportFailure(prepared.error());
    }
    const CopyCost cost(prepared->moves);
    const std::int64_t throttle = given.throttle.value_or(cost.proposedThrottle());
    for (const QString& warning : prepared->notes + QStringList(cost.throttleWarning(throttle))) {
        if (!warning.isEmpty()) {
            printMessage("Warning: " + warning);
        }
    }
    if (prepared->moves.empty()) {
        printMessage("Nothing is left to move.");
        return earlier && earlier->movesEnded ? resumeMoves(given, connection, stop) : Success;
    }
    printMessage(cost.text(throttle));
    JobControls controls;
    return reportOutcome(startJob({connection.cluster, controls, JobPrinter(given.json), stop}, *prepared, throttle,
                                  given.goal.diskPercent),
                         false);
}

int resumeMoves(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop)
{
    if (const MoveJournal journal(connection.metadata.clusterId);
        given.planToExecute.isEmpty() && journal.exists() && journal.running()) {
        return askRunningJob(connection, {.throttle = given.throttle, .paused = false},
                             "The job has resumed in the Topicscope process that runs it.", stop);
    }
    JobControls controls{given.throttle.value_or(0)};
    return reportOutcome(
        resumeJob({connection.cluster, controls, JobPrinter(given.json), stop}, connection.metadata.clusterId), false);
}

int cancelMoves(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop)
{
    if (const auto writable = connection.cluster.gate().checkWritable("Cancel moves"); !writable) {
        return reportFailure(writable.error());
    }
    const MoveJournal journal(connection.metadata.clusterId);
    const bool hadJob = journal.exists();
    if (hadJob && journal.running()) {
        printMessage("Asking the Topicscope process that runs the job to cancel it.");
    }
    const auto deadline = Clock::now() + 2min;
    while (journal.exists() && journal.running()) {
        if (const auto sent = journal.send({.cancel = true}); !sent) {
            return reportFailure(sent.error());
        }
        if (!sleepUntil(Clock::now() + 300ms, stop) || Clock::now() > deadline) {
            return reportFailure({.summary = "The job has not ended yet. It has been asked to cancel."});
        }
    }
    if (!journal.exists()) {
        printMessage(
            hadJob ? "The job has ended, and the earlier throttles are restored."
                   : "Topicscope has no reassignment job on this cluster. It never cancels the moves of other tools.");
        return Success;
    }
    JobControls controls;
    return reportOutcome(
        tidyUpJob({connection.cluster, controls, JobPrinter(given.json), stop}, connection.metadata.clusterId), true);
}

int forgetThrottles(const BalanceArguments& /*given*/, const Connection& connection, const std::stop_token& /*stop*/)
{
    if (const auto forgotten = forgetJob(connection.metadata.clusterId); !forgotten) {
        return reportFailure(forgotten.error());
    }
    printMessage("The job is forgotten. Any throttles that it set remain in place.");
    return Success;
}

int pauseMoves(const BalanceArguments& /*given*/, const Connection& connection, const std::stop_token& stop)
{
    return askRunningJob(connection, {.paused = true}, "The job is paused. Moves under way continue.", stop);
}

int changeThrottle(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop)
{
    return askRunningJob(connection, {.throttle = given.throttle},
                         "The job's throttle is now " + format::byteRate(*given.throttle) + '.', stop);
}

int printMoveStatus(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop)
{
    const auto moves = connection.cluster->replicaMover()->listMoves(stop);
    auto metadata = connection.cluster->metadata(Cluster::Detail::None, stop);
    if (const auto error = firstError(moves, metadata)) {
        return reportFailure(*error);
    }
    std::erase_if(metadata->topics, [&](const Topic& topic) {
        const auto next = moves->lower_bound({topic.name, 0});
        return next == moves->end() || next->first.topic != topic.name;
    });
    markMoves(*metadata, *moves);
    const Storage storage = moves->empty() ? Storage() : readSizes(*connection.cluster, *metadata);
    const MoveJournal journal(metadata->clusterId);
    const MoveJob job = journal.read().value_or(std::nullopt).value_or(MoveJob());
    std::map<TopicPartition, Move> started;
    for (const int index : job.started) {
        started[job.plan.moves[index].place] = job.plan.moves[index];
    }
    Table table{{"TOPIC", "PARTITION", "REPLICAS", "SIZE", "COPIED", "STARTED-BY"}};
    for (const auto& [place, ongoing] : *moves) {
        const Partition partition{.id = place.partition,
                                  .replicas = ongoing.replicas,
                                  .adding = ongoing.adding,
                                  .removing = ongoing.removing};
        Move move = moveOf(place.topic, partition, storage);
        const bool ours = std::ranges::is_permutation(started[place].after, move.after);
        // Kafka does not keep the earlier order of the replicas.
        move.before = ours ? started[place].before : move.before;
        printOngoingMove(move, partition, storage.copiedShare(place, ongoing.adding), ours,
                         given.json ? nullptr : &table);
    }
    printTable(table);
    if (moves->empty()) {
        printMessage("No partition is being moved.");
    }
    if (journal.exists() && journal.running()) {
        printMessage(QString("Topicscope is running a job of %1, throttled to %2.")
                         .arg(format::counted(std::ssize(job.plan.moves), "move"), format::byteRate(job.throttle)));
    }
    mentionInterruptedJob(metadata->clusterId);
    return Success;
}

int electLeaders(const BalanceArguments& given, const Connection& connection, const std::stop_token& stop)
{
    mentionInterruptedJob(connection.metadata.clusterId);
    const auto election = electAllPreferredLeaders(connection.cluster, stop);
    if (!election) {
        return reportFailure(election.error());
    }
    if (!given.json) {
        printLine(election->text());
        return election->refused.empty() ? Success : Failed;
    }
    for (const TopicPartition& place : election->elected) {
        printJson({{"topic", place.topic}, {"partition", place.partition}, {"elected", true}, {"error", QJsonValue()}});
    }
    for (const auto& [place, error] : election->refused) {
        printJson(
            {{"topic", place.topic}, {"partition", place.partition}, {"elected", false}, {"error", error.oneLine()}});
    }
    return election->refused.empty() ? Success : Failed;
}

} // namespace topicscope::cli
