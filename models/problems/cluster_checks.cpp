#include "models/problems/cluster_checks.h"

#include "models/balance/findings.h"
#include "models/base/format.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

/// The partitions that share one kind of trouble.
struct TroubledPartitions {
    int partitions = 0;
    QStringList topics;
    /// How many of the partitions miss each broker's replica.
    std::map<int, int> missing;

    void add(const Topic& topic, const Partition& partition)
    {
        ++partitions;
        if (!topics.endsWith(topic.name)) {
            topics.append(topic.name);
        }
        for (const int replica : partition.replicas) {
            if (!partition.leader || !(contains(partition.isr, replica) || contains(partition.adding, replica))) {
                ++missing[replica];
            }
        }
    }

    /// `state` completes the sentence "3 partitions are".
    void report(ProblemKind kind, Severity severity, const QString& state, const QString& effect,
                Findings& findings) const
    {
        if (partitions == 0) {
            return;
        }
        constexpr qsizetype mostNamed = 3;
        Problem problem{.kind = kind, .severity = severity, .opensAfter = 6s, .closesAfter = 4s};
        problem.topic = topics.size() == 1 ? topics.front() : QString();
        problem.statement =
            QString("%1 %2 %3.").arg(format::counted(partitions, "partition"), partitions == 1 ? "is" : "are", state);
        QStringList evidence{effect};
        if (!missing.empty()) {
            const auto& [broker, count] =
                *std::ranges::max_element(missing, {}, [](const auto& each) { return each.second; });
            problem.broker = broker;
            const QString whose =
                partitions == 1 ? "that partition" : (count == partitions ? "all" : format::count(count)) + " of them";
            evidence.append(
                QString("The replica on broker %1 is offline or out of sync in %2.").arg(broker).arg(whose));
        }
        evidence.append(
            QString("%1: %2%3.")
                .arg(topics.size() == 1 ? "Topic" : "Topics", topics.mid(0, mostNamed).join(", "),
                     topics.size() > mostNamed ? " and " + format::count(topics.size() - mostNamed) + " more" : ""));
        problem.evidence = evidence.join(' ');
        findings.add(problem);
    }
};

/// A broker that is down tells nothing of its disk, which has not become emptier for that.
void keepDisksOfDownBrokers(const Storage& storage, Findings& findings)
{
    for (const Problem* disk : std::as_const(findings.open)) {
        if (disk->kind != ProblemKind::DiskFilling) {
            continue;
        }
        const auto reading = storage.brokers.find(disk->broker.value_or(-1));
        const Problem down{.kind = ProblemKind::BrokerDown, .subject = disk->subject};
        if ((reading == storage.brokers.end() || std::isnan(reading->second.fullness)) &&
            (findings.isOpen(down) || std::ranges::count(findings.found, down.key(), &Problem::key) > 0)) {
            findings.add(*disk);
        }
    }
}

} // namespace

void checkOutage(const Error& outage, Clock::time_point lastAnswer, Findings& findings)
{
    findings.add(
        {.kind = ProblemKind::ClusterUnreachable,
         .severity = Severity::Critical,
         .statement = "The cluster does not answer.",
         .evidence =
             QString("The last answer came at %1. %2Other problems are not checked until the cluster answers again.")
                 .arg(format::moment(epochMsOf(lastAnswer)), outage.isSilence() ? "" : outage.summary + ' '),
         .sinceMs = epochMsOf(lastAnswer)});
}

void checkBrokers(const ClusterSummary& summary, Findings& findings)
{
    for (const BrokerLoad& each : summary.brokers) {
        if (!each.silent && (each.live || each.replicas == 0)) {
            continue;
        }
        const Broker& broker = each.broker;
        // A broker that has just come back is listed a moment before it answers.
        if (each.live && findings.keep({.kind = ProblemKind::BrokerDown, .subject = QString::number(broker.id)})) {
            continue;
        }
        const QString place = broker.host.isEmpty()
                                  ? QString()
                                  : QString(" Its address is %1%2.")
                                        .arg(broker.address(), broker.rack.isEmpty() ? "" : ", in rack " + broker.rack);
        const QString load =
            each.live
                ? QString("The cluster lists the broker as live, but offsets cannot be read for the %1 that it leads.")
                      .arg(format::counted(each.leaders, "partition"))
                : QString("It holds %1.").arg(format::counted(each.replicas, "replica"));
        findings.add(
            {.kind = ProblemKind::BrokerDown,
             .severity = summary.offline > 0 ? Severity::Critical : Severity::Warning,
             .subject = QString::number(broker.id),
             .broker = broker.id,
             .statement = QString(each.live ? "Broker %1 does not answer." : "Broker %1 is down.").arg(broker.id),
             .evidence = load + place,
             // A single failed poll does not mean that the broker is down.
             .opensAfter = each.live ? 15s : 0s,
             .closesAfter = 4s});
    }
}

void checkReplicas(const Metadata& metadata, Findings& findings)
{
    std::map<Health, TroubledPartitions> troubled;
    for (const Topic& topic : metadata.topics) {
        for (const Partition& partition : topic.partitions) {
            if (const Health health = topic.health(partition); health >= Health::UnderReplicated) {
                troubled[health].add(topic, partition);
            }
        }
    }
    troubled[Health::Offline].report(ProblemKind::OfflinePartitions, Severity::Critical, "offline",
                                     "Without a leader, nothing can be written or read.", findings);
    troubled[Health::BelowMinIsr].report(ProblemKind::BelowMinIsr, Severity::Critical, "below min.insync.replicas",
                                         "Writes with acks=all are refused.", findings);
    const bool someWorse = troubled[Health::Offline].partitions + troubled[Health::BelowMinIsr].partitions > 0;
    troubled[Health::UnderReplicated].report(
        ProblemKind::UnderReplicated, Severity::Warning, "under-replicated",
        someWorse ? "Partitions that are offline or below min.insync.replicas are counted separately."
                  : "A replica is out of sync.",
        findings);
}

void checkBalance(const ClusterSummary& summary, const Storage& storage, Findings& findings)
{
    if (summary.misplacedLeaders > 0) {
        findings.add({.kind = ProblemKind::MisplacedLeaders,
                      .severity = Severity::Notice,
                      .statement = misplacedLeadersFinding(summary),
                      .evidence = "The preferred replicas are in sync, so an election moves no data.",
                      .opensAfter = 4s});
    }
    Problem uneven{.kind = ProblemKind::UnevenCluster,
                   .severity = Severity::Notice,
                   .evidence = "Moving replicas would even out the brokers' disks."};
    uneven.statement = findings.isOpen(uneven) ? unevenDisksFinding(storage, 1.2) : unevenDisksFinding(storage);
    if (!uneven.statement.isEmpty()) {
        findings.add(uneven);
    }
}

void checkDisks(const Storage& storage, int diskPercent, Findings& findings)
{
    constexpr double hour = 3600;
    keepDisksOfDownBrokers(storage, findings);
    for (const auto& [broker, disk] : storage.brokers) {
        Problem problem{.kind = ProblemKind::DiskFilling, .subject = QString::number(broker), .broker = broker};
        if (disk.error) {
            findings.unreadKinds.insert(ProblemKind::DiskFilling);
        }
        const bool open = findings.isOpen(problem);
        const bool tooFull = disk.fullness * 100 >= diskPercent - (open ? 2 : 0);
        // Retention deletes a whole segment at a time, so only a long measurement supports a distant forecast.
        const double horizon = disk.growthSeconds >= hour / 2 && disk.fullness >= 0.7 ? 24 * hour : hour;
        const bool soonFull = disk.growthSeconds >= 45 && disk.secondsUntilFull < (open ? 2 : 1) * horizon;
        if (!tooFull && !soonFull) {
            continue;
        }
        problem.severity = disk.fullness >= 0.97 || (soonFull && disk.secondsUntilFull < hour) ? Severity::Critical
                                                                                               : Severity::Warning;
        problem.weight = disk.fullness;
        problem.statement =
            soonFull ? QString("The disk of broker %1 will be full in about %2.")
                           .arg(broker)
                           .arg(format::duration(disk.secondsUntilFull))
                     : QString("The disk of broker %1 is %2 full.").arg(broker).arg(format::percent(disk.fullness));
        problem.evidence =
            QString("%1 of %2 is free. Kafka's logs take %3")
                .arg(format::bytes(disk.freeBytes), format::bytes(disk.totalBytes), format::bytes(disk.bytes)) +
            (disk.growth > 0 ? QString(", and grew by %1 over the last %2.")
                                   .arg(format::byteRate(disk.growth), format::duration(disk.growthSeconds))
                             : ".");
        findings.add(problem);
    }
}

void checkThrottles(const Throttles& left, Findings& findings)
{
    std::set<int> brokers;
    double lowest = unknownNumber;
    for (const auto& [key, value] : left) {
        brokers.insert(key.broker);
        lowest = value.toDouble() > 0 ? std::fmin(lowest, value.toDouble()) : lowest;
    }
    if (brokers.empty()) {
        return;
    }
    findings.add(
        {.kind = ProblemKind::ForgottenThrottle,
         .broker = brokers.size() == 1 ? std::optional(*brokers.begin()) : std::nullopt,
         .statement = "A replication throttle is still set, although no reassignment is running.",
         .evidence = QString("%1: %2. A throttled replica that falls behind may never catch up.")
                         .arg(brokersText({brokers.begin(), brokers.end()}),
                              std::isnan(lowest) ? "the rate is hidden" : "as low as " + format::byteRate(lowest)),
         // A tool sets its throttle a moment before its first move, and removes it a moment after its last.
         .opensAfter = 20s});
}

} // namespace topicscope
