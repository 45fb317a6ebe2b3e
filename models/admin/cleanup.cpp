#include "models/admin/cleanup.h"

#include "models/base/format.h"
#include "models/groups/group_lag.h"

#include <QSet>

namespace topicscope {
namespace {

using namespace std::chrono_literals;

/// Kafka marks only its own topics as internal. These are the names of those that frameworks keep for themselves.
bool belongsToFramework(const QString& topic)
{
    return topic.startsWith('_') || topic.endsWith("-repartition") || topic.endsWith("-changelog") ||
           topic.endsWith(".internal") || topic.contains("schema-history") || topic.contains("schemahistory");
}

std::vector<OffsetReading> sweepAll(Cluster& cluster, const Metadata& metadata, LogPosition position,
                                    const std::stop_token& stop)
{
    return cluster.offsetReader(metadata, position)->sweep(Clock::now() + 30s, stop);
}

/// A group without members may be a nightly job, or a reader that assigns its own partitions. If its commit lies past a
/// record of the period, it has read in the period.
void addDeadGroups(Cluster& cluster, Metadata metadata, const std::vector<GroupLag>& idle, std::int64_t quietMs,
                   CleanupSurvey& survey, const std::stop_token& stop)
{
    QSet<QString> read;
    for (const GroupLag& lag : idle) {
        const QStringList topics = lag.topics();
        read.unite({topics.begin(), topics.end()});
    }
    std::erase_if(metadata.topics, [&](const Topic& topic) { return !read.contains(topic.name); });
    const auto readings =
        sweepAll(cluster, metadata, AtTime{std::max<std::int64_t>(Clock::epochMs() - quietMs, 0)}, stop);
    std::map<TopicPartition, std::int64_t> firstRecent;
    for (const Topic& topic : metadata.topics) {
        for (const Partition& partition : topic.partitions) {
            firstRecent.emplace(TopicPartition{topic.name, partition.id}, readings[firstRecent.size()].offset);
        }
    }
    for (const GroupLag& lag : idle) {
        // An unknown offset is below every commit, which spares the group.
        const bool readLately = std::ranges::any_of(lag.partitions, [&](const PartitionLag& each) {
            return firstRecent.contains(each.place) && each.committed > firstRecent[each.place];
        });
        if (!readLately) {
            const QString commits = lag.partitions.empty()
                                        ? "no commits"
                                        : QString("has read no record written in this period. Its lag on %1 is %2")
                                              .arg(lag.topics().join(", "), lag.total().text());
            survey.candidates.push_back({true, lag.group.name, "No members, and " + commits + '.'});
        }
    }
}

/// Returns the topics in use, or nothing if some groups could not be read.
std::optional<QSet<QString>> surveyGroups(Cluster& cluster, const Metadata& metadata, const GroupList& listed,
                                          std::int64_t quietMs, CleanupSurvey& survey, const std::stop_token& stop)
{
    QStringList names;
    std::ranges::transform(listed.groups, std::back_inserter(names), &Group::name);
    std::optional<Error> gap = listed.gap;
    QSet<QString> used;
    std::vector<GroupLag> idle;
    for (const Result<GroupLag>& lag : readLags(cluster, metadata, names, stop)) {
        if (const auto error = lag ? lag->error : lag.error()) {
            gap = gap || error->kind == ErrorKind::NotFound ? gap : error;
            continue;
        }
        const QStringList topics = lag->topics();
        used.unite({topics.begin(), topics.end()});
        if (!lag->group.active) {
            idle.push_back(*lag);
        }
    }
    addDeadGroups(cluster, metadata, idle, quietMs, survey, stop);
    if (gap) {
        survey.gaps.append("No topic is listed, because some groups could not be read. " + gap->oneLine());
        return std::nullopt;
    }
    return used;
}

void surveyTopicUse(Cluster& cluster, const Metadata& unread, std::int64_t quietMs, CleanupSurvey& survey,
                    const std::stop_token& stop)
{
    QStringList names;
    std::ranges::transform(unread.topics, std::back_inserter(names), &Topic::name);
    const auto earlierEnds = sweepAll(cluster, unread, LogEnd::End, stop);
    const auto configs = cluster.topicConfigReader()->readTopicConfigs(names, stop);
    const auto recent = sweepAll(cluster, unread, AtTime{std::max<std::int64_t>(Clock::epochMs() - quietMs, 0)}, stop);
    const auto starts = sweepAll(cluster, unread, LogEnd::Start, stop);
    const auto ends = sweepAll(cluster, unread, LogEnd::End, stop);
    qint64 unjudged = 0;
    std::optional<Error> cause;
    size_t next = 0;
    for (qsizetype i = 0; i < names.size(); ++i) {
        bool known = configs[i].has_value();
        bool written = false;
        bool everWritten = false;
        std::int64_t records = 0;
        for (const size_t last = next + unread.topics[i].partitions.size(); next < last; ++next) {
            known &=
                std::min({earlierEnds[next].offset, recent[next].offset, starts[next].offset, ends[next].offset}) >= 0;
            // A producer that replays old timestamps shows only in the ends.
            written |= recent[next].offset < ends[next].offset || earlierEnds[next].offset != ends[next].offset;
            everWritten |= ends[next].offset > 0;
            records += ends[next].offset - starts[next].offset;
        }
        const ConfigEntry* policy = known ? findConfig(*configs[i], "cleanup.policy") : nullptr;
        const ConfigEntry* retention = known ? findConfig(*configs[i], "retention.ms") : nullptr;
        if (!known) {
            ++unjudged;
            cause = cause ? cause : firstError(configs[i]);
        } else if (!written && !(policy && policy->value.value_or("").contains("compact"))) {
            const std::int64_t keptMs = retention ? retention->value.value_or("-1").toLongLong() : -1;
            // An empty topic proves silence only for as long as it keeps records.
            const std::int64_t provenMs = records == 0 && keptMs >= 0 ? std::min(keptMs, quietMs) : quietMs;
            const QString writes =
                everWritten ? "No record in the last " + format::duration(provenMs / 1000.0) : "Never written";
            survey.candidates.push_back(
                {false, names[i], writes + ", and no group has committed offsets on it.", records});
        }
    }
    if (unjudged > 0) {
        survey.gaps.append(
            QString("%1 could not be checked. %2")
                .arg(format::counted(unjudged, "topic"), cause ? cause->summary : "Some partitions did not answer."));
    }
}

} // namespace

Result<CleanupSurvey> findCleanupCandidates(Cluster& cluster, std::int64_t quietMs, const std::stop_token& stop)
{
    if (!cluster.groups() || !cluster.topicConfigEditor()) {
        return unsupported("find unused topics and groups");
    }
    auto metadata = cluster.metadata(Cluster::Detail::None, stop);
    const auto listed = cluster.groups()->list(stop);
    if (const auto error = firstError(metadata, listed)) {
        return Failure(*error);
    }
    CleanupSurvey survey;
    const auto used = surveyGroups(cluster, *metadata, *listed, quietMs, survey, stop);
    // Without this permission, brokers silently list only the groups that the account may describe.
    if (const auto acls = cluster.aclAdmin() ? firstError(cluster.aclAdmin()->listAcls(stop)) : std::nullopt;
        acls && acls->kind == ErrorKind::NotAuthorized) {
        survey.gaps.append("No topic is listed, because some groups may be hidden. " + acls->summary);
    } else if (used) {
        std::erase_if(metadata->topics, [&](const Topic& topic) {
            return topic.internal || belongsToFramework(topic.name) || used->contains(topic.name) ||
                   topic.partitions.empty();
        });
        surveyTopicUse(cluster, *metadata, quietMs, survey, stop);
    }
    return stop.stop_requested() ? cancelled() : Result<CleanupSurvey>(survey);
}

} // namespace topicscope
