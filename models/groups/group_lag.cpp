#include "models/groups/group_lag.h"

#include "models/base/format.h"
#include "models/cluster/layout.h"

#include <set>

namespace topicscope {
namespace {

using namespace std::chrono_literals;
using Status = PartitionLag::Status;

GroupLag combine(Group group, const Result<Commits>& commits, const Metadata& metadata)
{
    std::map<TopicPartition, PartitionLag> rows;
    for (int member = 0; member < std::ssize(group.members); ++member) {
        for (const TopicPartition& place : group.members[member].assignment) {
            rows[place].member = member;
            ++rows[place].readers;
        }
    }
    const Commits none;
    for (const auto& [place, offset] : commits ? *commits : none) {
        rows[place].committed = offset.value_or(unknownOffset);
        if (!offset) {
            rows[place].cause = std::make_shared<const Error>(offset.error());
        }
    }
    std::set<QString> topics;
    for (const auto& [place, row] : rows) {
        topics.insert(place.topic);
    }
    for (const QString& name : topics) {
        const Topic* topic = metadata.find(name);
        for (int partition = 0; topic && partition < topic->partitionCount(); ++partition) {
            rows.try_emplace({name, partition});
        }
    }
    GroupLag lag{.group = std::move(group), .error = firstError(commits), .time = Clock::now()};
    for (auto& [place, row] : rows) {
        row.place = place;
        if (const auto reported = lag.group.reportedLags.find(place); reported != lag.group.reportedLags.end()) {
            row.reportedLag = reported->second;
        }
        const bool uncommitted = commits && !commits->contains(place);
        // A broker silently leaves out the commits on a topic that the account may not see.
        const bool listed = metadata.find(place.topic) != nullptr;
        row.status = uncommitted && listed ? Status::NoCommit : Status::Unknown;
        if (uncommitted && !listed) {
            row.cause = std::make_shared<const Error>(
                Error{ErrorKind::NotFound, "The cluster does not list the topic. It may be new or deleted, or this "
                                           "account may lack permission to describe it."});
        }
        lag.partitions.push_back(std::move(row));
    }
    return lag;
}

/// Computes a subscription's lag from the broker's description, which has all the figures.
GroupLag ofSubscription(Group group, const Metadata& metadata)
{
    // A subscription always has cursors. If there are none here, they could not be read.
    Result<Commits> commits = Commits();
    if (group.cursors.empty()) {
        commits = fail(ErrorKind::Other, "The subscription's cursors could not be read.");
    }
    for (const auto& [place, cursor] : group.cursors) {
        (*commits)[place] = cursor.committed;
    }
    GroupLag lag = combine(std::move(group), commits, metadata);
    for (PartitionLag& row : lag.partitions) {
        const auto found = lag.group.cursors.find(row.place);
        row.status = found == lag.group.cursors.end() ? Status::Unknown : Status::Known;
        if (row.status == Status::Known) {
            row.cursor = found->second;
            row.start = row.cursor->start;
            row.end = row.cursor->end;
        }
    }
    return lag;
}

void applyLogBounds(PartitionLag& row, std::int64_t start, const OffsetReading& endReading)
{
    const std::int64_t end = endReading.offset;
    row.start = start;
    row.end = end;
    row.cause = row.cause ? row.cause : endReading.error;
    if (row.committed != unknownOffset && end != unknownOffset) {
        row.status = row.committed < start || row.committed > end ? Status::OutOfRange : Status::Known;
    }
}

} // namespace

std::optional<std::int64_t> PartitionLag::lag() const
{
    if (status != Status::Known) {
        return std::nullopt;
    }
    return cursor ? cursor->backlog : reportedLag.value_or(end - committed);
}

QString PartitionLag::explanation() const
{
    const QString decides = "auto.offset.reset decides where the group resumes.";
    switch (status) {
    case Status::Known:
        return maybeMarker() ? markerExplanation : "";
    case Status::NoCommit:
        return start == end && end != unknownOffset
                   ? "The group has committed nothing here, and the partition is empty."
                   : "The group has committed nothing here. Unless a member is reading it, " + decides;
    case Status::OutOfRange:
        return committed > end
                   ? "The committed offset is past the end offset: the log was truncated, or the topic was "
                     "recreated. " +
                         decides
                   : QString("%1 were deleted before the group read them, and %2 remain. %3")
                         .arg(format::counted(start - committed, "offset"), format::count(end - start), decides);
    case Status::Unknown:
        break;
    }
    const QString problem =
        committed == unknownOffset ? "The commit could not be read." : "The end offset could not be read.";
    return cause ? QString("%1 %2 %3").arg(problem, cause->summary, cause->advice).trimmed() : problem;
}

void LagTotal::add(const PartitionLag& partition)
{
    sum += partition.lag().value_or(0);
    known += partition.lag() ? 1 : 0;
    batched += partition.cursor ? partition.cursor->backlog * (partition.cursor->recordsPerOffset - 1) : 0;
    overtaken += partition.isOvertaken() ? partition.end - partition.start : 0;
    holes += partition.isHole() ? 1 : 0;
    maybeMarkers += partition.maybeMarker() ? 1 : 0;
}

QString LagTotal::text() const
{
    if (known == 0) {
        return holes > 0 ? "unknown" : "no commit";
    }
    return complete() ? format::count(sum) : QString("≥ %1, incomplete").arg(format::count(sum));
}

LagTotal GroupLag::total(const QString& topic) const
{
    LagTotal total{.holes = error && partitions.empty() ? 1 : 0};
    for (const PartitionLag& partition : partitions) {
        if (topic.isEmpty() || partition.place.topic == topic) {
            total.add(partition);
        }
    }
    return total;
}

QStringList GroupLag::topics() const
{
    QStringList names;
    for (const PartitionLag& partition : partitions) {
        if (!names.endsWith(partition.place.topic)) {
            names.append(partition.place.topic);
        }
    }
    return names;
}

QString assignmentText(const std::vector<TopicPartition>& assignment)
{
    std::map<QString, std::vector<int>> byTopic;
    for (const auto& [topic, partition] : assignment) {
        byTopic[topic].push_back(partition);
    }
    QStringList parts;
    for (const auto& [topic, partitions] : byTopic) {
        parts.append(shortName(topic) + ": " + format::ranges(partitions));
    }
    return parts.join("; ");
}

QString hashRangesText(const GroupMember& member)
{
    if (member.hashRanges.empty()) {
        return {};
    }
    const auto& [partition, ranges] = *member.hashRanges.begin();
    double hashes = 0;
    QStringList texts;
    for (const auto& [first, last] : ranges) {
        hashes += last - first + 1;
        texts.append(QString("%1–%2").arg(first).arg(last));
    }
    const bool uniform = std::ranges::all_of(
        member.hashRanges, [&](const auto& each) { return each.second == member.hashRanges.begin()->second; });
    return QString("%1 in %2%3: %4")
        .arg(format::percent(hashes / keyHashCount), format::counted(std::ssize(ranges), "range"),
             uniform ? "" : QString(" of partition %1 (others differ)").arg(partition), texts.join(", "));
}

std::vector<Result<GroupLag>> readLags(Cluster& cluster, const Metadata& metadata, const QStringList& groups,
                                       const std::stop_token& stop)
{
    if (!cluster.groups()) {
        return {static_cast<size_t>(groups.size()), unsupported("read groups")};
    }
    auto described = cluster.groups()->describe(groups, stop);
    std::vector<Result<GroupLag>> lags;
    if (cluster.groups()->kind() == GroupKind::Subscription) {
        for (auto& each : described) {
            lags.push_back(each.map([&](Group& group) { return ofSubscription(std::move(group), metadata); }));
        }
        return lags;
    }
    // Commits are read before ends, or a consumer that keeps up would seem to be past the end.
    QStringList found;
    for (qsizetype i = 0; i < groups.size(); ++i) {
        if (described[i]) {
            found.append(groups[i]);
        }
    }
    const auto commits = cluster.groups()->commits(found, stop);
    auto nextCommits = commits.begin();
    std::set<QString> names;
    for (qsizetype i = 0; i < groups.size(); ++i) {
        lags.push_back(
            described[i].map([&](Group& group) { return combine(std::move(group), *nextCommits++, metadata); }));
        for (const QString& name : lags.back() ? lags.back()->topics() : QStringList()) {
            names.insert(name);
        }
    }
    Metadata read;
    for (const QString& name : names) {
        if (const Topic* topic = metadata.find(name)) {
            read.topics.push_back(*topic);
        }
    }
    const Layout layout = Layout::of(read);
    const auto ends = cluster.offsetReader(read, LogEnd::End)->sweep(Clock::now() + 3s, stop);
    const auto starts = cluster.offsetReader(read, LogEnd::Start)->sweep(Clock::now() + 3s, stop);
    for (auto& lag : lags) {
        for (PartitionLag& row : lag ? std::span(lag->partitions) : std::span<PartitionLag>()) {
            if (const auto* topic = layout.find(row.place.topic); topic && row.place.partition < topic->count) {
                applyLogBounds(row, topic->of(starts)[row.place.partition].offset,
                               topic->of(ends)[row.place.partition]);
            }
        }
    }
    return lags;
}

} // namespace topicscope
