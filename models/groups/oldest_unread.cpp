#include "models/groups/oldest_unread.h"

#include "models/base/task.h"

#include <condition_variable>
#include <thread>

namespace topicscope {
namespace {

/// Enough to get past the markers and a small aborted transaction.
constexpr std::int64_t offsetsSearched = 200;
constexpr std::chrono::seconds lookUpPatience{4};

std::vector<OldestUnread> readPublishTimes(MessageIds& ids, const Metadata& metadata,
                                           const std::vector<PartitionLag>& partitions, const std::stop_token& stop)
{
    std::vector<OldestUnread> found(partitions.size());
    inParallel(std::ssize(partitions), [&](qsizetype i) {
        const Topic* topic = metadata.find(partitions[i].place.topic);
        if (const auto time =
                topic ? ids.publishTime(*topic, partitions[i].place.partition, partitions[i].committed, stop)
                      : cancelled()) {
            found[i] = {OldestUnread::Kind::Record, *time};
        }
    });
    return found;
}

/// Each partition is asked for by itself, as two groups may name the same one.
std::int64_t stableOffsetOf(Cluster& cluster, const Metadata& metadata, const TopicPartition& place,
                            const std::stop_token& stop)
{
    const Partition* partition = metadata.find(place);
    return partition
               ? readOffsets(cluster, {.name = place.topic, .partitions = {*partition}}, LogEnd::Stable, stop).front()
               : unknownOffset;
}

OldestUnread readOneOldest(Cluster& cluster, const PartitionLag& partition, std::int64_t stable,
                           const std::stop_token& stop)
{
    using Kind = OldestUnread::Kind;
    // A commit past the stable offset is that of a group that reads uncommitted records too.
    const bool readsCommitted = partition.committed <= stable;
    const std::int64_t visibleEnd = readsCommitted ? std::min(stable, partition.end) : partition.end;
    const std::int64_t to = std::min(visibleEnd, partition.committed + offsetsSearched);
    if (partition.committed < to) {
        OldestUnread first;
        const auto read = cluster.reader(readsCommitted ? Isolation::Committed : Isolation::Uncommitted)
                              .and_then([&](const std::unique_ptr<RecordReader>& reader) {
                                  return reader->readAll(
                                      {{partition.place.topic, partition.place.partition, partition.committed, to}},
                                      [&](const RecordView& record) {
                                          first = {Kind::Record, record.timestamp};
                                          return false;
                                      },
                                      stop);
                              });
        if (first.kind == Kind::Record || !read || stop.stop_requested() || to < visibleEnd) {
            return first;
        }
    }
    return {visibleEnd < partition.end ? Kind::OpenTransaction : Kind::Nothing};
}

} // namespace

std::vector<OldestUnread> readOldestUnread(Cluster& cluster, const Metadata& metadata,
                                           const std::vector<PartitionLag>& partitions, const std::stop_token& stop)
{
    if (MessageIds* ids = cluster.messageIds()) {
        return readPublishTimes(*ids, metadata, partitions, stop);
    }
    // A read waits for a leader that is away, so it needs a time limit from outside.
    std::stop_source limit;
    const std::stop_callback forward(stop, [&limit] { limit.request_stop(); });
    const std::jthread alarm([&limit](const std::stop_token& over) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, over, lookUpPatience, [] { return false; });
        limit.request_stop();
    });
    std::vector<OldestUnread> found(partitions.size());
    inParallel(std::ssize(partitions), [&](qsizetype i) {
        if (const std::int64_t stable = stableOffsetOf(cluster, metadata, partitions[i].place, limit.get_token());
            stable != unknownOffset) {
            found[i] = readOneOldest(cluster, partitions[i], stable, limit.get_token());
        }
    });
    return found;
}

} // namespace topicscope
