#include "models/tables/quorum_tables.h"

#include "models/base/clock.h"

namespace topicscope {
namespace {

/// Kafka's default for controller.quorum.fetch.timeout.ms is 2 s. The rest allows for two machines' clocks.
constexpr qint64 silentNodeMs = 10'000;

Cell sinceCell(std::int64_t ms)
{
    if (ms < 0) {
        return {"▲ not since the election", Tone::Warning};
    }
    const qint64 ago = Clock::epochMs() - ms;
    return ago < silentNodeMs ? Cell{"just now"} : Cell{"▲ " + format::duration(ago / 1000.0) + " ago", Tone::Warning};
}

QString featurePurpose(const QString& name)
{
    static const QHash<QString, QString> purposes{
        {"eligible.leader.replicas.version", "Lets a replica outside the ISR lead if it has every committed record."},
        {"group.version", "The consumer protocol in which the coordinator assigns partitions."},
        {"kraft.version", "Lets controllers join and leave the quorum while it runs."},
        {"metadata.version", "The format of the cluster's metadata. It is raised after an upgrade."},
        {"share.version", "Share groups, which read a topic as a queue."},
        {"streams.version", "The rebalance protocol of Kafka Streams."},
        {"transaction.version", "From level 2, a producer's epoch rises with each transaction."}};
    return purposes.value(name);
}

} // namespace

std::vector<Column<QuorumNode>> quorumColumns()
{
    using Row = QuorumNode;
    const auto roleOf = [](const Row& row) {
        return QStringList{"leader", "follower", "observer"}[static_cast<int>(row.role)];
    };
    Column<Row> id = partitionColumn<Row>(&Row::id);
    id.title = "Node";
    return {
        id,
        textColumn<Row>("Role", 12, roleOf,
                        "The leader and the followers vote. An observer only reads the metadata log."),
        countColumn<Row>("Leader epoch", 14, &Row::epoch, "The epoch rises with each leader election."),
        countColumn<Row>("Log end", 14, &Row::endOffset),
        countColumn<Row>("Lag", 10, &Row::lag, "How many metadata records the node is behind the leader."),
        {"Last fetch", -22, [](const Row& row) { return sinceCell(row.lastFetchMs); }},
        {"Last caught up", -22, [](const Row& row) { return sinceCell(row.lastCaughtUpMs); }},
    };
}

std::vector<Column<FeatureLevel>> featureColumns()
{
    using Row = FeatureLevel;
    const auto levelCell = [](const Row& row) {
        const QString level = row.level == 0 ? "0 (off)" : QString::number(row.level);
        return Cell{row.level < row.highest ? level + ", can be raised" : level};
    };
    return {
        textColumn<Row>("Feature", 30, &Row::name),
        {"Level", 22, levelCell},
        textColumn<Row>(
            "Supported", 12, [](const Row& row) { return QString("%1 to %2").arg(row.lowest).arg(row.highest); },
            "The levels supported by the broker that answered the request."),
        sentenceColumn<Row>("What it does", -40, [](const Row& row) { return featurePurpose(row.name); }),
    };
}

} // namespace topicscope
