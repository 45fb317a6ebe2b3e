#include "models/problems/retention_checks.h"

#include "models/problems/reading_problem.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

constexpr double criticalSecondsLeft = 3600;
constexpr double warningSecondsLeft = 86'400;

struct Forecast {
    double secondsLeft = std::numeric_limits<double>::infinity();
    /// How much of the retention the unread records take up, from 0 to 1.
    double used = 0;
    QString limit;
};

/// A partition that is read in turns gets its share of the topic's pace, whether or not it has its turn now.
Pace paceOf(const WatchedGroup& group, const TopicPartition& place)
{
    Pace pace = group.history.pace(place);
    if (const Pace topic = group.history.pace(place.topic); group.progress.isReadInTurns(place) && topic.produce > 0) {
        pace.consume = pace.produce * topic.consume / topic.produce;
    }
    return pace;
}

Forecast forecastOf(const WatchedGroup& group, const PartitionLag& partition, const Retention& retention,
                    const Storage& storage)
{
    const Pace pace = paceOf(group, partition.place);
    Forecast soonest;
    if (std::isnan(pace.consume)) {
        return soonest;
    }
    // The oldest unread record ages by a second each second, less what the group gains by reading.
    const double ageing = pace.consume > 0 ? 1 - pace.consume / pace.produce : 1;
    if (const double age = group.progress.lagSeconds(partition.place); retention.ms > 0 && age > 0 && ageing > 0.03) {
        const double kept = retention.ms / 1000.0;
        soonest = {std::max(kept - age, 0.0) / ageing, age / kept, "retention.ms is " + format::duration(kept)};
    }
    const std::int64_t size = storage.sizeAt(storage.positionOf(partition.place));
    if (const double gain = pace.produce - pace.consume;
        retention.bytes > 0 && size > 0 && gain > 0.03 * pace.produce) {
        const double kept = 1.0 * retention.bytes / size * (partition.end - partition.start);
        const auto lag = static_cast<double>(partition.lag().value_or(0));
        if (const double left = std::max(kept - lag, 0.0) / gain; left < soonest.secondsLeft) {
            soonest = {left, lag / kept, "retention.bytes is " + format::bytes(retention.bytes)};
        }
    }
    return soonest;
}

void checkLoss(const WatchedGroup& group, std::span<const PartitionLag> partitions, bool behind, Findings& findings)
{
    std::vector<int> ids;
    std::int64_t offsets = 0;
    bool overtakenNow = false;
    for (const PartitionLag& partition : partitions) {
        if (const auto loss = group.progress.loss(partition.place)) {
            ids.push_back(partition.place.partition);
            offsets += loss->offsets;
            overtakenNow |= loss->present > 0;
        }
    }
    if (ids.empty()) {
        return;
    }
    Problem problem = readingProblem(ProblemKind::RecordsLost, group.lag.group, partitions.front().place.topic);
    // A group that has been given up would otherwise be reported until its commits expire.
    if (!group.progress.seenAlive() && !behind && !findings.isOpen(problem)) {
        return;
    }
    problem.severity = Severity::Critical;
    problem.partition = ids.front();
    problem.statement =
        QString("%1 has lost unread records of %2.").arg(groupTitle(group.lag.group), shortName(problem.topic));
    problem.evidence =
        QString("In %1 %2, %3 %4 deleted before the group had committed %5. %6")
            .arg(ids.size() == 1 ? "partition" : "partitions", format::ranges(ids), format::counted(offsets, "offset"),
                 offsets == 1 ? "was" : "were", offsets == 1 ? "it" : "them",
                 overtakenNow ? "auto.offset.reset decides where the group resumes."
                              : "The group has since moved past the gap.");
    problem.weight = static_cast<double>(offsets);
    findings.add(problem);
}

void checkThreat(const WatchedGroup& group, std::span<const PartitionLag> partitions, bool behind,
                 const GroupSurroundings& surroundings, Findings& findings)
{
    const Topic* topic = surroundings.metadata.find(partitions.front().place.topic);
    if (!topic || !topic->retention || !topic->retention->cleanupPolicy.contains("delete")) {
        return;
    }
    Problem problem = readingProblem(ProblemKind::RetentionLoss, group.lag.group, topic->name);
    const bool open = findings.isOpen(problem);
    const PartitionLag* mostAtRisk = nullptr;
    Forecast soonest{2 * warningSecondsLeft};
    bool unmeasured = false;
    for (const PartitionLag& partition : partitions) {
        const bool lags = partition.lag() > 0;
        unmeasured |= partition.isOvertaken() || partition.status == PartitionLag::Status::Unknown ||
                      (open && lags &&
                       (std::isnan(group.history.pace(partition.place).consume) ||
                        std::isnan(group.progress.lagSeconds(partition.place))));
        const Forecast found =
            lags ? forecastOf(group, partition, *topic->retention, surroundings.storage) : Forecast();
        if (found.secondsLeft >= soonest.secondsLeft) {
            continue;
        }
        const bool held = behind || group.progress.stall(partition.place) == Stall::Stuck;
        const bool opens = (found.secondsLeft < criticalSecondsLeft && held) ||
                           (found.secondsLeft < warningSecondsLeft && found.used > 0.5);
        const bool givenUp = !group.progress.seenAlive() && !behind && found.used >= 1;
        if ((opens && !givenUp) || (open && (held || found.used > 0.4))) {
            mostAtRisk = &partition;
            soonest = found;
        }
    }
    if (!mostAtRisk) {
        if (unmeasured) {
            findings.keep(problem);
        }
        return;
    }
    const QString when =
        soonest.secondsLeft > 0 ? "in about " + format::duration(soonest.secondsLeft) : "at any moment";
    problem.severity = soonest.secondsLeft < criticalSecondsLeft ? Severity::Critical : Severity::Warning;
    problem.partition = mostAtRisk->place.partition;
    problem.statement =
        QString("%1 may lose unread records in partition %2 of %3: retention may delete them %4.")
            .arg(groupTitle(group.lag.group), QString::number(*problem.partition), shortName(topic->name), when);
    problem.addendum = QString("Retention may delete unread records %1.").arg(when);
    problem.evidence = QString("The topic's %1, and the partition's lag is %2.")
                           .arg(soonest.limit, format::count(mostAtRisk->lag().value_or(0))) +
                       ageSentence(group.progress.lagSeconds(mostAtRisk->place));
    problem.closesAfter = 20s;
    findings.add(problem);
}

} // namespace

void checkRetention(const WatchedGroup& group, std::span<const PartitionLag> partitions, bool behind,
                    const GroupSurroundings& surroundings, Findings& findings)
{
    checkLoss(group, partitions, behind, findings);
    checkThreat(group, partitions, behind, surroundings, findings);
}

} // namespace topicscope
