#include "models/problems/group_checks.h"

#include "models/base/format.h"
#include "models/groups/lag_cause.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

constexpr double leastTrendSeconds = 60;
/// A smaller lag is never worth a problem of its own.
constexpr double leastNotableLag = 100;
/// A group without members that was never seen to commit may be one that commits rarely, or one that was given up.
constexpr double leastSilenceSeconds = 15 * 60;
constexpr double daySeconds = 86'400;

QString groupTitle(const Group& group)
{
    return group.kind == GroupKind::Subscription ? "Subscription " + group.localName : "Group " + group.name;
}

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
            if (const Stall stall = m_progress.stall(partition.place); stall != Stall::None) {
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
        const bool behind = m_total.sum > 0 && (checkGrowth() || checkStopped());
        for (const PartitionLag& partition : m_partitions) {
            considerRetention(partition, behind);
        }
        if (m_mostAtRisk) {
            m_findings.add(*m_mostAtRisk);
        }
    }

private:
    [[nodiscard]] Problem problemOf(ProblemKind kind) const
    {
        const QString& name = m_group.lag.group.name;
        return {.kind = kind, .subject = name + ' ' + m_topic, .group = name, .topic = m_topic};
    }

    [[nodiscard]] QString title() const { return groupTitle(m_group.lag.group); }

    [[nodiscard]] static QString ageSentence(double seconds)
    {
        return std::isnan(seconds) ? ""
                                   : QString(" The oldest unread record is %1 old.").arg(format::duration(seconds));
    }

    void reportStuck(const PartitionLag& partition)
    {
        Problem problem = problemOf(ProblemKind::StuckPartition);
        problem.subject += ' ' + QString::number(partition.place.partition);
        problem.partition = partition.place.partition;
        problem.sinceMs = epochMsOf(m_progress.waitingSince(partition.place).value_or(Clock::now()));
        if (partition.status == PartitionLag::Status::Unknown) {
            m_findings.unreadGroups.insert(problem.group);
            return;
        }
        problem.offset = partition.committed == unknownOffset ? std::nullopt : std::optional(partition.committed);
        problem.statement = stuckStatement(m_group.lag.group, partition, m_surroundings.cluster);
        problem.weight = static_cast<double>(partition.lag().value_or(0));
        problem.evidence =
            (partition.lag()
                 ? QString("The lag there is %1, and the commit does not move.").arg(format::count(*partition.lag()))
                 : "Records arrive there, and the group does not commit them.") +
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
            return QString("Its reader is %1 on %2.").arg(member.clientId, member.host);
        }
        if (!group.members.empty()) {
            return "No member has been given the partition.";
        }
        return m_progress.alive() ? "The group commits elsewhere."
                                  : "The consumers have stopped, so records can be skipped now.";
    }

    bool checkGrowth()
    {
        Problem problem = problemOf(ProblemKind::LagGrowing);
        const double seconds = std::max(leastTrendSeconds, 3 * toSeconds(m_progress.rhythm()));
        if (!m_progress.alive() || m_progress.commitsSeen() < 2 || 2 * m_stalledLag > m_total.sum ||
            m_total.sum < leastNotableLag) {
            return false;
        }
        const auto [first, middle, last] = Troughs::of(m_group.history.points(m_topic), seconds).lags;
        // The lag must be over ten seconds of traffic, and gain 5% of the traffic in each third.
        const double leastGain = 0.05 * m_pace.produce * seconds / 3;
        const bool notable = last > std::fmax(leastNotableLag, 10 * m_pace.produce);
        const bool grows = notable && m_pace.produce > 0 && middle - first > leastGain && last - middle > leastGain;
        const bool stillBehind = m_findings.isOpen(problem) && !(last < middle) && !(m_total.sum < middle);
        if (!grows && !stillBehind) {
            return false;
        }
        problem.statement = QString("%1 is falling behind on %2.").arg(title(), shortName(m_topic));
        problem.evidence =
            (QString("Its lag is %1.").arg(m_total.text()) + ageSentence(m_progress.lagTime(m_topic).seconds) +
             QString(" It reads %1 a second while %2 are written. ")
                 .arg(format::rate(m_pace.consume), format::rate(m_pace.produce)) +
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
        const bool stopped = m_progress.seenAlive()
                                 ? silence >= std::max(leastTrendSeconds, 3 * toSeconds(m_progress.rhythm()))
                                 : age >= leastSilenceSeconds && age < daySeconds && m_progress.commitsSeen() == 0;
        if (!(stopped && m_pace.produce > 0) && !m_findings.isOpen(problem)) {
            return false;
        }
        problem.statement = QString("%1 has no consumers, and its lag on %2 grows.").arg(title(), shortName(m_topic));
        problem.evidence =
            QString("Its lag is %1, and %2 a second are written.").arg(m_total.text(), format::rate(m_pace.produce)) +
            ageSentence(age);
        problem.weight = static_cast<double>(m_total.sum);
        problem.addendum = "The lag grows in other partitions too.";
        problem.sinceMs = epochMsOf(m_progress.lastSignOfLife());
        m_findings.add(problem);
        return true;
    }

    struct Forecast {
        double secondsLeft = std::numeric_limits<double>::infinity();
        /// How much of the retention the unread records take up, from 0 to 1.
        double used = 0;
        QString limit;
    };

    [[nodiscard]] Forecast forecast(const PartitionLag& partition, const Retention& retention) const
    {
        const Pace pace = m_group.history.pace(partition.place);
        Forecast soonest;
        // The oldest unread record ages by a second each second, less what the group gains by reading.
        const double ageing = pace.consume > 0 ? 1 - pace.consume / pace.produce : 1;
        if (const double age = m_progress.lagSeconds(partition.place); retention.ms > 0 && age > 0 && ageing > 0.03) {
            const double kept = retention.ms / 1000.0;
            soonest = {std::max(kept - age, 0.0) / ageing, age / kept, "retention.ms keeps " + format::duration(kept)};
        }
        const std::int64_t size = m_surroundings.storage.sizeAt(m_surroundings.storage.positionOf(partition.place));
        if (const double gain = pace.produce - pace.consume;
            retention.bytes > 0 && size > 0 && gain > 0.03 * pace.produce) {
            const double kept = 1.0 * retention.bytes / size * (partition.end - partition.start);
            const auto lag = static_cast<double>(partition.lag().value_or(0));
            if (const double left = std::max(kept - lag, 0.0) / gain; left < soonest.secondsLeft) {
                soonest = {left, lag / kept, "retention.bytes keeps " + format::bytes(retention.bytes)};
            }
        }
        return std::isnan(pace.consume) ? Forecast() : soonest;
    }

    void considerRetention(const PartitionLag& partition, bool behind)
    {
        const bool overtaken =
            partition.status == PartitionLag::Status::OutOfRange && partition.committed < partition.start;
        const Topic* topic = overtaken || partition.lag() > 0 ? m_surroundings.metadata.find(m_topic) : nullptr;
        if (!topic || !topic->retention || !topic->retention->cleanupPolicy.contains("delete")) {
            return;
        }
        const Forecast found = overtaken ? Forecast{0, 1} : forecast(partition, *topic->retention);
        if (found.secondsLeft > 2 * daySeconds || (m_mostAtRisk && found.secondsLeft >= m_leastSecondsLeft)) {
            return;
        }
        Problem problem = problemOf(ProblemKind::RetentionLoss);
        const bool stuck = m_progress.stall(partition.place) == Stall::Stuck;
        const bool opens = overtaken ? stuck
                                     : (found.secondsLeft < 3600 && (behind || stuck)) ||
                                           (found.secondsLeft < daySeconds && found.used > 0.5);
        // A group that has been given up would otherwise be reported until its commits expire.
        const bool givenUp = !m_progress.seenAlive() && !behind && found.used >= 1;
        if (!(opens && !givenUp) && !(m_findings.isOpen(problem) && (behind || stuck || found.used > 0.4))) {
            return;
        }
        const QString where = QString("partition %1 of %2").arg(partition.place.partition).arg(shortName(m_topic));
        if (overtaken) {
            problem.statement = QString("%1 has lost unread records in %2 to retention.").arg(title(), where);
            problem.evidence = partition.explanation();
            problem.addendum = "Retention has deleted unread records.";
        } else {
            const QString when =
                found.secondsLeft > 0 ? "in about " + format::duration(found.secondsLeft) : "at any moment";
            problem.statement = QString("%1 may lose unread records in %2 to retention %3.").arg(title(), where, when);
            problem.addendum = QString("Retention may delete unread records %1.").arg(when);
            problem.evidence =
                QString("The topic's %1, and the lag there is %2.").arg(found.limit, format::count(*partition.lag())) +
                ageSentence(m_progress.lagSeconds(partition.place));
        }
        problem.severity = found.secondsLeft < 3600 ? Severity::Critical : Severity::Warning;
        problem.partition = partition.place.partition;
        problem.closesAfter = 10s;
        m_mostAtRisk = problem;
        m_leastSecondsLeft = found.secondsLeft;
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
    std::optional<Problem> m_mostAtRisk;
    double m_leastSecondsLeft = 0;
};

void checkRebalances(const WatchedGroup& watched, Findings& findings)
{
    constexpr size_t manyRebalances = 3;
    const Group& group = watched.lag.group;
    const auto& times = watched.progress.rebalances();
    Problem problem{.kind = ProblemKind::GroupRebalancing, .subject = group.name, .group = group.name};
    if (times.empty() || watched.lag.time - times.back() > 45s ||
        (times.size() < manyRebalances && !findings.isOpen(problem))) {
        return;
    }
    problem.statement = groupTitle(group) + " keeps rebalancing.";
    problem.evidence =
        QString("At least %1 in the last %2. It is %3 now, with %4. Members may be crashing, or exceeding "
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
    problem.weight = inTime ? time.seconds : static_cast<double>(total.sum);
    if (!(problem.weight > threshold.value * (findings.isOpen(problem) ? 0.9 : 1))) {
        return;
    }
    problem.statement =
        QString("%1 is %2 behind.").arg(groupTitle(group), inTime ? time.text() : format::counted(total.sum, "record"));
    problem.evidence =
        QString("Your threshold for %1 is %2.")
            .arg(threshold.pattern, inTime ? threshold.valueText() : format::count(std::llround(threshold.value)));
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
