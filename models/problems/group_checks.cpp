#include "models/problems/group_checks.h"

#include "models/base/format.h"
#include "models/groups/lag_cause.h"
#include "models/problems/reading_problem.h"
#include "models/problems/retention_checks.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

constexpr double leastTrendSeconds = 60;
/// A smaller lag is never worth a problem of its own.
constexpr double leastNotableLag = 100;
/// A group without members that was never seen to commit may be one that commits rarely, or one that was given up.
constexpr double leastSilenceSeconds = 15 * 60;
constexpr double daySeconds = 86'400;

/// The lowest lag in each third of a stretch of time. Commits make the lag a sawtooth, whose low points show the trend.
struct Troughs {
    std::array<double, 3> lags{unknownNumber, unknownNumber, unknownNumber};

    static Troughs of(const std::deque<LagPoint>& points, double seconds)
    {
        Troughs troughs;
        const double from = points.empty() ? 0 : points.back().seconds - seconds;
        if (points.empty() || points.front().seconds > from + seconds / 10) {
            return troughs;
        }
        for (auto point = points.rbegin(); point != points.rend() && point->seconds >= from; ++point) {
            double& trough = troughs.lags[std::min(static_cast<int>(3 * (point->seconds - from) / seconds), 2)];
            trough = point->complete || point->lag > 0 ? std::fmin(trough, point->lag) : trough;
        }
        return troughs;
    }
};

/// The checks of one group on one topic.
class TopicReadingCheck {
public:
    TopicReadingCheck(const WatchedGroup& group, std::span<const PartitionLag> partitions,
                      const GroupSurroundings& surroundings, Findings& findings)
        : m_group(group), m_progress(group.progress), m_partitions(partitions), m_surroundings(surroundings),
          m_findings(findings), m_topic(partitions.front().place.topic), m_pace(group.history.pace(m_topic))
    {
    }

    void run()
    {
        bool assigned = false;
        for (const PartitionLag& partition : m_partitions) {
            m_total.add(partition);
            assigned |= partition.member.has_value();
            const Stall stall = isStillStuck(partition) ? Stall::Stuck : m_progress.stall(partition.place);
            if (stall != Stall::None) {
                m_stalledLag += partition.lag().value_or(0);
                if (stall == Stall::Stuck) {
                    reportStuck(partition);
                }
            }
        }
        // Members that have been given other topics leave old commits behind.
        const auto& members = m_group.lag.group.members;
        if (!assigned &&
            std::ranges::any_of(members, [](const GroupMember& each) { return !each.assignment.empty(); })) {
            return;
        }
        // The lag of a partition that is unreadable or overtaken is missing from the sum, and has not gone away.
        const bool unmeasured = m_total.overtaken > 0 || std::ranges::count(m_partitions, PartitionLag::Status::Unknown,
                                                                            &PartitionLag::status) > 0;
        const bool behind = (m_total.sum > 0 && (checkGrowth() || checkStopped())) ||
                            (unmeasured && m_findings.keep(problemOf(ProblemKind::LagGrowing)));
        checkRetention(m_group, m_partitions, behind, m_surroundings, m_findings);
    }

private:
    [[nodiscard]] Problem problemOf(ProblemKind kind) const { return readingProblem(kind, m_group.lag.group, m_topic); }
    [[nodiscard]] QString title() const { return groupTitle(m_group.lag.group); }

    [[nodiscard]] Problem stuckProblem(const PartitionLag& partition) const
    {
        Problem problem = problemOf(ProblemKind::StuckPartition);
        problem.subject += ' ' + QString::number(partition.place.partition);
        return problem;
    }

    /// True if an earlier watch found the partition stuck at the commit that it still has.
    [[nodiscard]] bool isStillStuck(const PartitionLag& partition) const
    {
        if (m_findings.open.isEmpty() || !m_progress.waitingSince(partition.place)) {
            return false;
        }
        const Problem* earlier = m_findings.open.value(stuckProblem(partition).key());
        return earlier && earlier->offset == partition.committed;
    }

    void reportStuck(const PartitionLag& partition)
    {
        Problem problem = stuckProblem(partition);
        problem.partition = partition.place.partition;
        problem.sinceMs = epochMsOf(m_progress.waitingSince(partition.place).value_or(Clock::now()));
        if (partition.status == PartitionLag::Status::Unknown) {
            m_findings.unreadGroups.insert(problem.group);
            return;
        }
        problem.offset = partition.committed == unknownOffset ? std::nullopt : std::optional(partition.committed);
        problem.statement = stuckStatement(m_group.lag.group, partition, m_surroundings.cluster);
        problem.weight = static_cast<double>(partition.lag().value_or(0));
        const Dialect& dialect = m_surroundings.cluster.dialect();
        problem.evidence = (partition.lag() ? dialect.text(Phrase::StuckWithLag).arg(format::count(*partition.lag()))
                                            : dialect.text(Phrase::StuckWithoutCommit)) +
                           ageSentence(m_progress.lagSeconds(partition.place)) + ' ' + readerSentence(partition);
        m_findings.add(problem);
    }

    [[nodiscard]] QString readerSentence(const PartitionLag& partition) const
    {
        const Group& group = m_group.lag.group;
        if (partition.readers > 1) {
            return lagHolders(m_group.lag, m_topic, m_surroundings.cluster.dialect());
        }
        if (partition.member) {
            const GroupMember& member = group.members[*partition.member];
            return QString("The partition is assigned to %1 on %2.").arg(member.clientId, member.host);
        }
        if (!group.members.empty()) {
            return "The partition is not assigned to any member.";
        }
        return m_progress.alive() ? "The group is still committing on other partitions."
                                  : "The group has no consumers now. Start them again, and skip a record only if they "
                                    "cannot process it.";
    }

    /// Single commits make the pace of reading swing, so it is worked out from the lag's trend where that is known.
    [[nodiscard]] QString paceSentence(double lagGainPerSecond) const
    {
        const double consume =
            std::isnan(lagGainPerSecond) ? m_pace.consume : std::max(m_pace.produce - lagGainPerSecond, 0.0);
        return std::isnan(consume) ? ""
                                   : QString(" Consumers read about %1 msg/s, while producers write %2 msg/s.")
                                         .arg(format::rate(consume), format::rate(m_pace.produce));
    }

    bool checkGrowth()
    {
        Problem problem = problemOf(ProblemKind::LagGrowing);
        const double seconds = std::max(leastTrendSeconds, 3 * toSeconds(m_progress.rhythm()));
        if (!m_progress.alive() || 2 * m_stalledLag > m_total.sum ||
            m_total.sum < std::fmax(leastNotableLag, 5 * m_pace.produce)) {
            return false;
        }
        const auto [first, middle, last] = Troughs::of(m_group.history.points(m_topic), seconds).lags;
        // The lag must be over ten seconds of traffic, and gain 5% of the traffic in each third.
        const double leastGain = 0.05 * m_pace.produce * seconds / 3;
        const bool notable = last > std::fmax(leastNotableLag, 10 * m_pace.produce);
        // Lag that built up before a restart or a skip says nothing about the pace since.
        const bool settled = m_progress.commitsSeen() >= 2 &&
                             toSeconds(m_group.lag.time - m_progress.lastFreshStart()) >= seconds * 2 / 3;
        const bool grows =
            settled && notable && m_pace.produce > 0 && middle - first > leastGain && last - middle > leastGain;
        const bool stillBehind = m_findings.isOpen(problem) && !(last < middle) && !(m_total.sum < middle);
        if (!grows && !stillBehind) {
            return false;
        }
        problem.statement = QString("%1 is falling behind on %2.").arg(title(), shortName(m_topic));
        problem.evidence =
            (QString("Its lag is %1.").arg(m_total.text()) + ageSentence(m_progress.lagTime(m_topic).seconds) +
             paceSentence((last - first) / (seconds * 2 / 3)) + ' ' +
             lagHolders(m_group.lag, m_topic, m_surroundings.cluster.dialect()))
                .trimmed();
        problem.weight = static_cast<double>(m_total.sum);
        problem.sinceMs = Clock::epochMs() - std::llround(seconds * 1000 * 2 / 3);
        problem.olderThanWatch = first > leastNotableLag;
        problem.addendum = "The lag grows in other partitions too.";
        problem.closesAfter = 20s;
        m_findings.add(problem);
        return true;
    }

    bool checkStopped()
    {
        if (m_progress.alive() || 2 * m_stalledLag > m_total.sum || m_total.sum == m_total.maybeMarkers) {
            return false;
        }
        Problem problem = problemOf(ProblemKind::LagGrowing);
        const double age = m_progress.lagTime(m_topic).seconds;
        const double silence = toSeconds(m_group.lag.time - m_progress.lastSignOfLife());
        const double leastSilence = std::max(leastTrendSeconds, 3 * toSeconds(m_progress.rhythm()));
        // The commit interval comes from an earlier session, and no commit has been seen or missed in this session yet.
        if (!m_progress.seenAlive() && m_progress.commitsRarely() && silence < leastSilence) {
            return m_findings.keep(problem);
        }
        const bool stopped = m_progress.seenAlive()
                                 ? silence >= leastSilence
                                 : age >= leastSilenceSeconds && age < daySeconds && m_progress.commitsSeen() == 0;
        if (!(stopped && m_pace.produce > 0) && !m_findings.isOpen(problem)) {
            return false;
        }
        problem.statement = QString("%1 has no consumers, and its lag on %2 grows.").arg(title(), shortName(m_topic));
        const QString writes = std::isnan(m_pace.produce)
                                   ? ""
                                   : QString(", and producers write %1 msg/s").arg(format::rate(m_pace.produce));
        problem.evidence = QString("Its lag is %1%2.").arg(m_total.text(), writes) + ageSentence(age);
        problem.weight = static_cast<double>(m_total.sum);
        problem.addendum = "The lag grows in other partitions too.";
        problem.sinceMs = epochMsOf(m_progress.lastSignOfLife());
        m_findings.add(problem);
        return true;
    }

    const WatchedGroup& m_group;
    const GroupProgress& m_progress;
    std::span<const PartitionLag> m_partitions;
    const GroupSurroundings& m_surroundings;
    Findings& m_findings;
    const QString& m_topic;
    Pace m_pace;
    LagTotal m_total;
    /// The part of the lag that has a problem of its own.
    std::int64_t m_stalledLag = 0;
};

void checkRebalances(const WatchedGroup& watched, Findings& findings)
{
    const Group& group = watched.lag.group;
    const auto& times = watched.progress.rebalances();
    Problem problem{.kind = ProblemKind::GroupRebalancing, .subject = group.name, .group = group.name};
    if (!(findings.isOpen(problem) ? watched.progress.rebalancedLately() : watched.progress.keepsRebalancing())) {
        return;
    }
    problem.statement = groupTitle(group) + " keeps rebalancing.";
    problem.evidence =
        QString(
            "At least %1 in the last %2. The group's state is now %3, with %4. Members may be crashing, or exceeding "
            "max.poll.interval.ms.")
            .arg(format::counted(std::ssize(times), "rebalance"),
                 format::duration(toSeconds(GroupProgress::rebalanceWindow)), group.state,
                 format::counted(std::ssize(group.members), "member"));
    problem.sinceMs = epochMsOf(times.front());
    findings.add(problem);
}

void checkLagThreshold(const WatchedGroup& watched, const Threshold& threshold, Findings& findings)
{
    const Group& group = watched.lag.group;
    if (!threshold.isOnGroups() || !(threshold.matches(group.name) || threshold.matches(group.localName))) {
        return;
    }
    const bool inTime = threshold.kind == Threshold::Kind::LagSeconds;
    const LagTotal total = watched.lag.total();
    const LagTime time = watched.progress.lagTime({});
    Problem problem{
        .kind = ProblemKind::LagThreshold, .subject = group.name + ' ' + threshold.id(), .group = group.name};
    problem.weight = inTime ? time.seconds : static_cast<double>(total.unread());
    if (!(problem.weight > threshold.value * (findings.isOpen(problem) ? 0.9 : 1))) {
        return;
    }
    problem.statement = QString("%1 is more than %2 behind.")
                            .arg(groupTitle(group), inTime ? threshold.valueText()
                                                           : format::counted(std::llround(threshold.value), "record"));
    problem.evidence =
        QString("This exceeds your threshold for %1. The lag is %2.").arg(threshold.pattern, total.text()) +
        ageSentence(time.seconds);
    problem.opensAfter = 10s;
    // The lag drops at each commit, and must stay low until the next.
    problem.closesAfter = 10s + std::chrono::ceil<std::chrono::seconds>(watched.progress.rhythm());
    findings.add(problem);
}

} // namespace

QString stuckStatement(const Group& group, const PartitionLag& partition, Cluster& cluster)
{
    QString position = partition.status == PartitionLag::Status::NoCommit ? ", with no commit yet" : "";
    if (partition.committed != unknownOffset) {
        position =
            (partition.cursor ? ", at " : ", at offset ") + cluster.positionText(partition.place, partition.committed);
    }
    return QString("%1 is stuck on partition %2 of %3%4.")
        .arg(groupTitle(group), QString::number(partition.place.partition), shortName(partition.place.topic), position);
}

void checkGroup(const WatchedGroup& group, const GroupSurroundings& surroundings, Findings& findings)
{
    if (!group.read || group.lag.error) {
        findings.unreadGroups.insert(group.lag.group.name);
        return;
    }
    const std::vector<PartitionLag>& partitions = group.lag.partitions;
    for (auto first = partitions.begin(); first != partitions.end();) {
        const auto last = std::find_if(
            first, partitions.end(), [&](const PartitionLag& each) { return each.place.topic != first->place.topic; });
        TopicReadingCheck(group, {first, last}, surroundings, findings).run();
        first = last;
    }
    checkRebalances(group, findings);
    for (const Threshold& threshold : surroundings.thresholds) {
        checkLagThreshold(group, threshold, findings);
    }
}

} // namespace topicscope
