#include "widgets/problems/remedies.h"

namespace topicscope {

std::vector<Remedy> remediesFor(const Problem& problem, const Workspace& workspace)
{
    const bool canMove = workspace.cluster()->replicaMover() != nullptr;
    switch (problem.kind) {
    case ProblemKind::ClusterUnreachable:
        return {};
    case ProblemKind::BrokerDown:
    case ProblemKind::OfflinePartitions:
    case ProblemKind::BelowMinIsr:
    case ProblemKind::UnderReplicated:
        return {Remedy::Broker};
    case ProblemKind::DiskFilling:
        return canMove ? std::vector{Remedy::Broker, Remedy::Plan} : std::vector{Remedy::Broker};
    case ProblemKind::ConnectorFailed:
        return {Remedy::Connector};
    case ProblemKind::OpenTransaction:
        return {Remedy::Transactions};
    case ProblemKind::StuckPartition:
        return {Remedy::Records, Remedy::Skip};
    case ProblemKind::RecordsLost:
    case ProblemKind::RetentionLoss:
    case ProblemKind::LagGrowing:
    case ProblemKind::LagThreshold:
        return {Remedy::Lag};
    case ProblemKind::GroupRebalancing:
        return {Remedy::Members};
    case ProblemKind::TrafficStopped:
    case ProblemKind::RateThreshold:
        return {Remedy::Chart};
    case ProblemKind::ForgottenThrottle:
        return {Remedy::TidyUp};
    case ProblemKind::HotPartition:
        return {Remedy::Keys};
    case ProblemKind::MisplacedLeaders:
        return {Remedy::Elect};
    case ProblemKind::UnevenCluster:
        return {Remedy::Plan};
    }
    return {};
}

QString remedyTitle(Remedy remedy)
{
    static const QStringList titles{
        "Records",  "Skip…",     "Show lag", "Members",    "Transactions",  "Open broker", "Elect preferred leaders…",
        "Tidy up…", "Even out…", "Keys",     "Show chart", "Open connector"};
    return titles[static_cast<int>(remedy)];
}

Tone toneOf(Severity severity)
{
    return std::array{Tone::Bad, Tone::Warning, Tone::Normal}[static_cast<int>(severity)];
}

QString severityMark(Severity severity)
{
    return std::array{"✖", "▲", "●"}[static_cast<int>(severity)];
}

} // namespace topicscope
