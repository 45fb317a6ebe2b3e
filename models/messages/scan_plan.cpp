#include "models/messages/scan_plan.h"

#include "models/base/bytes.h"
#include "models/base/format.h"
#include "models/base/task.h"
#include "models/messages/newest.h"

#include <numeric>

namespace topicscope {
namespace {

using namespace std::chrono_literals;

/// How long a tail's plan retries while leadership moves. The tail itself takes up what is still missing then.
constexpr auto leaderChangeTime = 2s;

/// The offsets that a plan is built from, topic after topic. Vectors that the request does not need stay empty.
struct Bounds {
    std::vector<OffsetReading> start, end, stable, from, until, afterId;

    /// Returns the first reading of partition `i` that lacks an offset. Null if no offset is missing.
    [[nodiscard]] const OffsetReading* missing(size_t i) const
    {
        for (const auto* readings : {&start, &end, &stable, &from, &until}) {
            if ((*readings)[i].offset == unknownOffset) {
                return &(*readings)[i];
            }
        }
        return nullptr;
    }
};

Bounds readBounds(Cluster& cluster, const Metadata& chosen, const ScanRequest& request, const std::stop_token& stop)
{
    const auto sweep = [&](LogPosition position) {
        return askAlongside(
            cluster, [&, position] { return cluster.offsetReader(chosen, position)->sweep(Clock::now() + 5s, stop); });
    };
    const auto sweepIf = [&](bool needed, LogPosition position) {
        return needed ? std::optional(sweep(position)) : std::nullopt;
    };
    const std::optional<MessageId>& id = request.start.id;
    const bool fromTime = request.start.kind == ScanStart::Kind::Time;
    auto start = sweep(LogEnd::Start);
    auto end = sweep(LogEnd::End);
    auto stable = sweepIf(request.isolation == Isolation::Committed && cluster.uncommittedReads(), LogEnd::Stable);
    auto from = sweepIf(fromTime || id, fromTime ? LogPosition(AtTime{request.start.value}) : id.value_or(MessageId()));
    auto until = sweepIf(request.untilMs.has_value(), AtTime{request.untilMs.value_or(0)});
    Bounds bounds{start.get(), end.get()};
    bounds.stable = stable ? stable->get() : bounds.end;
    // If the stable offset was read before the end, records that arrived in between would look held back.
    if (cluster.distant() && !std::ranges::equal(bounds.stable, bounds.end, std::greater_equal(),
                                                 &OffsetReading::offset, &OffsetReading::offset)) {
        bounds.stable = sweep(LogEnd::Stable).get();
    }
    bounds.from = from ? from->get() : bounds.start;
    bounds.until = until ? until->get() : bounds.stable;
    if (id && id->batchIndex > 0) {
        bounds.afterId = sweep(MessageId{id->ledger, id->entry + 1}).get();
    }
    return bounds;
}

Result<QList<int>> partitionsOf(const Topic& topic, const ScanRequest& request, ScanPlan& plan,
                                const std::stop_token& stop)
{
    if (request.keyPartitioner && request.query.key) {
        const auto key = plan.codecs[topic.name].key->encode(request.query.key->toStdString(), std::nullopt, stop);
        if (!key) {
            return Failure(key.error());
        }
        const auto home = request.keyPartitioner->place(*key, topic.partitionCount());
        if (!home) {
            return invalid(request.keyPartitioner->name() + " does not keep this key in one partition.",
                           "Search all partitions.");
        }
        plan.notes.append(QString("Only partition %1 of %2 was read: %3 puts the key there. Another client, or an "
                                  "earlier partition count, may have put it elsewhere.")
                              .arg(QString::number(*home), topic.name, request.keyPartitioner->name()));
        return QList<int>{*home};
    }
    QList<int> partitions = request.partitions;
    if (partitions.isEmpty() && request.start.id && request.start.id->partition >= 0) {
        partitions = {request.start.id->partition};
    }
    const int highest = partitions.isEmpty() ? 0 : partitions.last();
    if (partitions.isEmpty()) {
        partitions.resize(topic.partitionCount());
        std::iota(partitions.begin(), partitions.end(), 0);
    } else if (partitions.removeIf([&](int partition) { return partition >= topic.partitionCount(); }) > 0 &&
               !request.topics.name.isEmpty()) {
        return fail(ErrorKind::NotFound, QString("'%1' has no partition %2.").arg(topic.name).arg(highest), {},
                    QString("Its last partition is %1.").arg(topic.partitionCount() - 1));
    }
    return partitions;
}

/// Returns the topics with only the chosen partitions.
Result<Metadata> choose(Cluster& cluster, std::vector<Topic> topics, const ScanRequest& request, ScanPlan& plan,
                        const std::stop_token& stop)
{
    Metadata chosen;
    qsizetype total = 0;
    for (Topic& topic : topics) {
        if (topic.error || topic.partitions.empty()) {
            plan.problems.push_back(errorAt(topic.name, -1, topic.error.value_or(noSuchTopic(topic.name).value())));
            continue;
        }
        const auto partitions =
            Codecs::open(request.formatsOf(topic.name), topic.name, {request.registry, cluster.topicSchemas()})
                .and_then([&](const Codecs& codecs) {
                    plan.codecs[topic.name] = codecs;
                    return partitionsOf(topic, request, plan, stop);
                });
        if (!partitions) {
            return Failure(partitions.error());
        }
        if (total += partitions->size(); total > limits::scannedPartitions) {
            return invalid(QString("More than %1 partitions are chosen.").arg(format::count(limits::scannedPartitions)),
                           "Read fewer at a time.");
        }
        if (topic.transient) {
            plan.notes.append(topic.name + " stores nothing. Only a tail shows its records.");
        }
        plan.partitionCounts[topic.name] = topic.partitionCount();
        plan.whole &= partitions->size() == topic.partitionCount();
        std::erase_if(topic.partitions, [&](const Partition& partition) {
            return !std::ranges::binary_search(*partitions, partition.id);
        });
        chosen.topics.push_back(std::move(topic));
    }
    return chosen;
}

/// The chosen partitions with their bounds, and a plan that has no ranges yet.
struct Survey {
    ScanPlan plan;
    Metadata chosen;
    Bounds bounds;

    /// Why bounds are missing, where an election may mend it.
    [[nodiscard]] std::vector<Error> passingFaults(const Dialect& dialect) const
    {
        std::vector<Error> faults;
        size_t next = 0;
        for (const Topic& topic : chosen.topics) {
            for (const Partition& partition : topic.partitions) {
                const OffsetReading* missing = bounds.missing(next++);
                if (const Error cause = missing ? whyUnknown(*missing, topic, partition, dialect) : Error();
                    cause.temporary) {
                    faults.push_back(errorAt(topic.name, partition.id, cause));
                }
            }
        }
        return faults;
    }
};

/// Unless `only` is empty, it names the partitions to keep.
Result<Survey> surveyOnce(Cluster& cluster, const ScanRequest& request, const std::set<TopicPartition>& only,
                          const std::stop_token& stop)
{
    ScanPlan plan{.notes = cluster.readingNotes()};
    return cluster.metadata(Cluster::Detail::None, stop)
        .and_then([&](const Metadata& metadata) { return request.topics.select(metadata); })
        .and_then([&](std::vector<Topic> topics) { return choose(cluster, std::move(topics), request, plan, stop); })
        .map([&](Metadata chosen) {
            for (Topic& topic : chosen.topics) {
                std::erase_if(topic.partitions, [&](const Partition& partition) {
                    return !only.empty() && !only.contains({topic.name, partition.id});
                });
            }
            Bounds bounds = readBounds(cluster, chosen, request, stop);
            return Survey{std::move(plan), std::move(chosen), std::move(bounds)};
        });
}

Result<Survey> survey(Cluster& cluster, const ScanRequest& request, const WaitListener& waiting,
                      const std::stop_token& stop)
{
    const auto began = Clock::now();
    auto found = surveyOnce(cluster, request, {}, stop);
    // A frozen broker can use up the whole time in the first round, while the others elect its successors.
    for (bool mustRetry = !request.follow; found; mustRetry = false) {
        const auto faults = found->passingFaults(cluster.dialect());
        const auto waited = Clock::now() - began;
        if (faults.empty() || (!mustRetry && waited >= (request.follow ? leaderChangeTime : electionTime))) {
            break;
        }
        if (waited >= leaderChangeTime) {
            waiting(faults);
        }
        if (!sleepUntil(Clock::now() + 250ms, stop)) {
            break;
        }
        found = surveyOnce(cluster, request, {}, stop);
    }
    return found;
}

/// Sets the times that the range selects by, and where its read stops at first.
void limitByTime(PlannedRange& range, const ScanRequest& request, std::int64_t firstLateOffset, bool batched)
{
    range.fromMs = request.start.kind == ScanStart::Kind::Time ? request.start.value : range.fromMs;
    range.untilMs = request.untilMs;
    if (request.untilMs && !request.scanToEnd && firstLateOffset < range.logEnd) {
        // Where an offset holds a whole batch, far fewer offsets may be enough.
        range.step = batched ? limits::lateRecords / 100 : limits::lateRecords;
        range.offsets.to = std::min(std::max(range.offsets.from, firstLateOffset) + range.step, range.logEnd);
    }
}

/// `positions` has each range's index among the chosen partitions.
Result<> narrowToNewest(Cluster& cluster, const ScanRequest& request, const Metadata& chosen,
                        const std::vector<size_t>& positions, ScanPlan& plan, const std::stop_token& stop)
{
    const OffsetsByTime offsetsByTime = [&](std::int64_t timestamp) {
        const auto readings = cluster.offsetReader(chosen, AtTime{timestamp})->sweep(Clock::now() + 5s, stop);
        std::vector<std::int64_t> offsets;
        std::ranges::transform(positions, std::back_inserter(offsets), [&](size_t i) { return readings[i].offset; });
        return offsets;
    };
    return cluster.reader(request.isolation).map([&](const std::unique_ptr<RecordReader>& reader) {
        const int hidden =
            keepNewest(*reader, plan.ranges, request.start.value, cluster.messageIds() ? nullptr : offsetsByTime, stop);
        if (hidden > 0) {
            plan.notes.append(QString("In %1, a record with a later timestamp lies more than %2 offsets further back, "
                                      "and was left out. To find it, start the read from a time.")
                                  .arg(format::counted(hidden, "partition"), format::count(limits::lateRecords)));
        }
    });
}

Result<ScanPlan> planOf(Survey found, Cluster& cluster, const ScanRequest& request, const std::stop_token& stop)
{
    using Kind = ScanStart::Kind;
    ScanPlan plan = std::move(found.plan);
    const Bounds& bounds = found.bounds;
    std::vector<size_t> positions;
    std::int64_t heldBack = 0;
    int outOfRange = 0;
    size_t next = 0;
    for (const Topic& topic : found.chosen.topics) {
        for (const Partition& partition : topic.partitions) {
            const size_t i = next++;
            const std::int64_t start = bounds.start[i].offset;
            const std::int64_t end = bounds.stable[i].offset;
            if (bounds.from[i].offset == foreignId) {
                return invalid(QString("Partition %1 does not hold the message id %2.")
                                   .arg(partition.id)
                                   .arg(request.start.id->text()),
                               "The message belongs to another partition, or retention has removed it.");
            }
            if (const OffsetReading* missing = bounds.missing(i)) {
                const Error cause =
                    errorAt(topic.name, partition.id, whyUnknown(*missing, topic, partition, cluster.dialect()));
                if (request.follow && cause.isRetriable()) {
                    plan.unreached[{topic.name, partition.id}] = cause;
                } else {
                    plan.problems.push_back(cause);
                }
                continue;
            }
            std::int64_t wanted = request.start.kind == Kind::End ? end : bounds.from[i].offset;
            if (request.start.kind == Kind::Offset && !request.start.id) {
                wanted = request.start.value;
                outOfRange += wanted < start || wanted > end ? 1 : 0;
            }
            heldBack += std::max<std::int64_t>(std::min(bounds.end[i].offset, request.untilOffset) - end, 0);
            const LogIdentity log{topic.id, bounds.end[i].leaderEpoch, bounds.end[i].offset};
            PlannedRange& range =
                plan.ranges.emplace_back(PlannedRange{{topic.name, partition.id, std::min(std::max(wanted, start), end),
                                                       end, 0, log, partition.leader.value_or(-1)},
                                                      end});
            range.offsets.to = range.logEnd = std::min(end, request.untilOffset);
            range.offsets.from = std::min(std::max(range.offsets.from, request.fromOffset), range.logEnd);
            plan.whole &= range.logEnd == end;
            limitByTime(range, request, bounds.until[i].offset, cluster.messageIds() != nullptr);
            // The id's batch index applies only if the id's own entry is still stored.
            if (request.start.id && !bounds.afterId.empty() && bounds.afterId[i].offset > wanted) {
                range.offsets.skip = request.start.id->batchIndex;
            }
            positions.push_back(i);
        }
    }
    if (request.start.kind == Kind::Newest) {
        if (const auto narrowed = narrowToNewest(cluster, request, found.chosen, positions, plan, stop); !narrowed) {
            return Failure(narrowed.error());
        }
    }
    plan.whole &= std::ranges::equal(plan.ranges, positions, [&](const PlannedRange& range, size_t i) {
        return range.offsets.skip == 0 && range.offsets.from <= bounds.start[i].offset;
    });
    if (const auto compacted = std::ranges::count(bounds.start, true, &OffsetReading::compactedApart); compacted > 0) {
        plan.whole = false;
        plan.notes.append(
            QString(
                "The compacted copy of %1 was not read. It may hold messages that retention has removed from the log.")
                .arg(format::counted(compacted, "partition")));
    }
    if (outOfRange > 0) {
        plan.notes.append(cluster.dialect()
                              .text(Phrase::OffsetOutsideLog)
                              .arg(format::count(request.start.value), format::counted(outOfRange, "partition")));
    }
    for (const std::int64_t time :
         {request.start.kind == Kind::Time ? request.start.value : 0, request.untilMs.value_or(0)}) {
        // Such a number is probably seconds since 1970, or a date without hyphens.
        if (time > 10'000'000 && time < 10'000'000'000) {
            plan.notes.append(QString("The time %1 was read as milliseconds since 1970, which is %2 UTC.")
                                  .arg(time)
                                  .arg(timeText(time, Qt::UTC)));
        }
    }
    if (heldBack > 0) {
        plan.whole = false;
        plan.notes.append(QString("An open transaction holds back the last %1. Read uncommitted records to see them.")
                              .arg(format::counted(heldBack, "offset")));
    }
    if (stop.stop_requested()) {
        return cancelled();
    }
    return plan;
}

} // namespace

Error errorAt(const QString& topic, int partition, Error error)
{
    error.summary = topic + (partition < 0 ? "" : QString(", partition %1").arg(partition)) + ": " + error.summary;
    return error;
}

Result<ScanPlan> planScan(Cluster& cluster, const ScanRequest& request, const WaitListener& waiting,
                          const std::stop_token& stop)
{
    if (request.start.kind == ScanStart::Kind::Time && request.untilMs && *request.untilMs <= request.start.value) {
        return invalid("The end time must be later than the start time.");
    }

    if (request.start.id && !cluster.messageIds()) {
        return invalid("This cluster's records have offsets, and no message ids.");
    }
    return survey(cluster, request, waiting, stop).and_then([&](Survey found) {
        return planOf(std::move(found), cluster, request, stop);
    });
}

Result<ScanPlan> planUnreached(Cluster& cluster, const ScanRequest& request, std::int64_t beganMs,
                               const std::set<TopicPartition>& places, const std::stop_token& stop)
{
    // Nobody can say where these logs ended when the tail began, so the records' times must tell.
    const bool fromEnd = request.start.kind == ScanStart::Kind::End || request.start.kind == ScanStart::Kind::Newest;
    ScanRequest late = request;
    late.start = fromEnd ? ScanStart{ScanStart::Kind::Time, beganMs} : request.start;
    auto plan = surveyOnce(cluster, late, places, stop).and_then([&](Survey found) {
        return planOf(std::move(found), cluster, late, stop);
    });
    if (plan && fromEnd) {
        for (PlannedRange& range : plan->ranges) {
            range.fromMs = INT64_MIN;
        }
        plan->notes = {"Partitions that did not answer at first are read from the time at which the tail began."};
    }
    return plan;
}

} // namespace topicscope
