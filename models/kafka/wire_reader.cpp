#include "models/kafka/wire_reader.h"

#include "models/cluster/cluster.h"
#include "models/kafka/errors.h"
#include "models/kafka/leader_channels.h"
#include "models/kafka/range_fetch.h"

#include <set>

namespace topicscope::kafka {
namespace {

using namespace std::chrono_literals;

constexpr auto fetchPatience = 10s;
/// How long a range that has an end may fail before it is given up. A tail waits for as long as it takes.
constexpr auto failingLimit = electionTime;
/// A broker learns of a new topic a moment after the controller does.
constexpr auto unknownTopicLimit = 3s;
/// A shorter delay is the usual course of an election, and not worth a message.
constexpr auto delayWorthTelling = 1s;
constexpr size_t mostPartitionsInBoundedFetch = 500;
/// A reply holds at least one whole batch, so this bounds the memory that replies take on a large cluster.
constexpr size_t mostBoundedFetchesInFlight = 16;
/// On a distant cluster, a leader may have several fetches in flight, for several ranges of one partition.
constexpr size_t mostDistantFetchesInFlight = 32;
constexpr int lastFetchVersionByName = 12;

/// What the reads of one reader share.
struct FetchContext {
    wire::SharedWire client;
    Isolation isolation;
    wire::Routes routes;
    wire::LogWalker walker;
    MayBeCompacted mayBeCompacted;
    LeaderChannels channels{client};
};

/// The state of one call of `RecordReader::read`.
class WireRead {
public:
    WireRead(FetchContext& context, const std::vector<OffsetRange>& ranges, const ReadListener& listener,
             const std::stop_token& stop)
        : m_context(context), m_listener(listener), m_stop(stop), m_open(ranges.size()),
          m_pipelined(context.client->distant())
    {
        for (const OffsetRange& range : ranges) {
            const wire::GapJudge gaps([this, topic = range.topic] { return mayBeCompacted(topic); });
            m_fetches.push_back({.range = range, .cursor = {range.from}, .fetchFrom = {range.from}, .gaps = gaps});
            m_fetches.back().route = context.channels.plannedRoute(range);
            m_pipelined &= !m_fetches.back().follows();
        }
    }

    void run()
    {
        while (m_open > 0 && !m_interrupted && !m_stop.stop_requested()) {
            finishRanges();
            findLeaders();
            sendFetches();
            if (auto arrived = m_open > 0 ? m_replies->pop(nextRetry(), m_stop) : std::nullopt) {
                receive(*arrived);
            }
        }
    }

private:
    struct Asked {
        RangeFetch* fetch = nullptr;
        std::int64_t offset = 0;
        /// Null if the reply left the partition out.
        const wire::FetchResponse::Partition* answer = nullptr;
    };

    struct Arrived {
        int number = 0;
        wire::ReplyTo<wire::FetchRequest> reply;
    };

    struct InFlight {
        int leader = 0;
        std::vector<Asked> asked;
        Clock::time_point sent;
    };

    [[nodiscard]] size_t indexOf(const RangeFetch& fetch) const { return &fetch - m_fetches.data(); }
    [[nodiscard]] static bool waiting(const RangeFetch& fetch) { return !fetch.ended && !fetch.inFlight; }

    bool mayBeCompacted(const QString& topic)
    {
        if (!m_compactedTopics.contains(topic)) {
            m_compactedTopics[topic] = m_context.mayBeCompacted(topic, m_stop);
        }
        return m_compactedTopics[topic];
    }

    [[nodiscard]] Clock::time_point nextRetry() const
    {
        auto soonest = m_inFlight.empty() ? Clock::now() + 1s : Clock::time_point::max();
        for (const RangeFetch& fetch : m_fetches) {
            if (waiting(fetch) && !fetch.route) {
                soonest = std::min(soonest, fetch.retryAt);
            }
        }
        return soonest;
    }

    /// Ends the ranges that have been read whole. If the topic went by name, its id is checked once more first.
    void finishRanges()
    {
        const auto now = Clock::now();
        std::vector<RangeFetch*> toCheck;
        for (RangeFetch& fetch : m_fetches) {
            if (fetch.ended || fetch.cursor.offset < fetch.range.to || now < fetch.retryAt) {
                continue;
            }
            if (fetch.fetchedByName && !fetch.range.log.topicId.isEmpty()) {
                toCheck.push_back(&fetch);
            } else {
                end(fetch, {});
            }
        }
        const auto refreshed = toCheck.empty() ? Result<>() : m_context.routes.refresh(topicsOf(toCheck), m_stop);
        for (RangeFetch* fetch : toCheck) {
            if (const auto route = refreshed.and_then([&] { return routeOf(*fetch); })) {
                end(*fetch, {});
            } else {
                retryOrEnd(*fetch, route.error(), now);
            }
        }
    }

    static QStringList topicsOf(const std::vector<RangeFetch*>& fetches)
    {
        QStringList topics;
        std::ranges::transform(fetches, std::back_inserter(topics), [](auto* fetch) { return fetch->range.topic; });
        topics.removeDuplicates();
        return topics;
    }

    /// Also checks that the topic is the one that the range belongs to.
    Result<wire::Route> routeOf(RangeFetch& fetch) const
    {
        return m_context.routes.find(fetch.range.topic, fetch.range.partition)
            .and_then([&](const wire::Route& route) -> Result<wire::Route> {
                QString& expected = fetch.range.log.topicId;
                const QString id = wire::idText(route.topicId);
                expected = expected.isEmpty() ? id : expected;
                return id.isEmpty() || id == expected ? Result<wire::Route>(route) : topicRecreated();
            });
    }

    void findLeaders()
    {
        const auto now = Clock::now();
        std::vector<RangeFetch*> due;
        bool stale = false;
        for (RangeFetch& fetch : m_fetches) {
            if (waiting(fetch) && !fetch.route && fetch.cursor.offset < fetch.range.to && now >= fetch.retryAt) {
                due.push_back(&fetch);
                stale |= fetch.failures > 0 || !m_context.routes.knows(fetch.range.topic);
            }
        }
        // The broker that keeps naming a leader that does not serve may itself be cut off.
        if (std::ranges::any_of(due, [](const RangeFetch* fetch) { return fetch->failures == 4; })) {
            m_context.client->preferAnotherBroker();
        }
        if (stale) {
            std::ignore = m_context.routes.refresh(topicsOf(due), m_stop);
        }
        for (RangeFetch* fetch : due) {
            if (const auto route = routeOf(*fetch)) {
                fetch->route = *route;
            } else {
                retryOrEnd(*fetch, route.error(), now);
            }
        }
    }

    void sendFetches()
    {
        while (sendOneFetchToEachLeader() && m_pipelined) {
        }
    }

    /// Leaves out a leader that has no room for another fetch. Returns whether any was sent.
    bool sendOneFetchToEachLeader()
    {
        const size_t mostInFlight = m_pipelined ? mostDistantFetchesInFlight : mostBoundedFetchesInFlight;
        std::set<int> busy;
        for (const auto& [number, inFlight] : m_inFlight) {
            busy.insert(inFlight.leader);
        }
        std::vector<RangeFetch*> ready;
        std::set<int> leaders;
        for (RangeFetch& fetch : m_fetches) {
            if (!fetch.ended && fetch.route) {
                leaders.insert(fetch.route->leaderId);
                if (!fetch.inFlight && fetch.fetchFrom.offset < fetch.range.to) {
                    ready.push_back(&fetch);
                }
            }
        }
        std::ranges::stable_sort(ready, {}, &RangeFetch::lastServed);
        std::map<int, std::vector<RangeFetch*>> byLeader;
        std::set<std::pair<QString, int>> partitions;
        for (RangeFetch* fetch : ready) {
            const int leader = fetch->route->leaderId;
            const auto known = byLeader.find(leader);
            const bool hasRoom = known == byLeader.end() ? m_inFlight.size() + byLeader.size() < mostInFlight
                                                         : known->second.size() < mostPartitionsInBoundedFetch;
            // A request may name a partition only once.
            if ((hasRoom || fetch->follows()) && (m_pipelined || !busy.contains(leader)) &&
                partitions.emplace(fetch->range.topic, fetch->range.partition).second) {
                byLeader[leader].push_back(fetch);
            }
        }
        for (const auto& [leader, fetches] : byLeader) {
            send(fetches, leaders.size());
        }
        return !byLeader.empty();
    }

    void send(const std::vector<RangeFetch*>& fetches, size_t brokers)
    {
        const wire::Route& route = *fetches.front()->route;
        InFlight& inFlight = m_inFlight[++m_sentCount] = {.leader = route.leaderId, .sent = Clock::now()};
        bool haveIds = true;
        for (RangeFetch* fetch : fetches) {
            fetch->inFlight = true;
            inFlight.asked.push_back({fetch, fetch->fetchFrom.offset});
            haveIds &= fetch->route->topicId != wire::Uuid();
        }
        m_context.channels.to(route.leader, m_pipelined)
            ->post<wire::FetchRequest>(
                fetchRequestFor(fetches, m_context.isolation, brokers), fetchPatience,
                [replies = m_replies, number = m_sentCount](wire::ReplyTo<wire::FetchRequest> reply) {
                    replies->push({number, std::move(reply)});
                },
                haveIds ? wire::FetchRequest::api.highest : lastFetchVersionByName);
    }

    /// Points each partition that was asked for at its answer, and returns the first answer that holds records.
    static const wire::FetchResponse::Partition* matchAnswers(std::vector<Asked>& asked,
                                                              const wire::Reply<wire::FetchResponse>& reply)
    {
        const bool byName = reply.version <= lastFetchVersionByName;
        const auto idKey = [](const wire::Uuid& id) { return std::string(id.begin(), id.end()); };
        std::map<std::pair<std::string, int>, const wire::FetchResponse::Partition*> answers;
        const wire::FetchResponse::Partition* firstWithRecords = nullptr;
        for (const auto& topic : reply.responses) {
            for (const auto& partition : topic.partitions) {
                answers[{byName ? topic.topic : idKey(topic.topicId), partition.partitionIndex}] = &partition;
                firstWithRecords = firstWithRecords || partition.records.bytes.empty() ? firstWithRecords : &partition;
            }
        }
        for (Asked& each : asked) {
            RangeFetch& fetch = *each.fetch;
            fetch.fetchedByName |= byName;
            if (fetch.route) {
                each.answer = answers[{byName ? fetch.range.topic.toStdString() : idKey(fetch.route->topicId),
                                       fetch.range.partition}];
            }
        }
        return firstWithRecords;
    }

    void receive(const Arrived& arrived)
    {
        auto [leader, asked, sent] = std::move(m_inFlight.extract(arrived.number).mapped());
        for (const Asked& each : asked) {
            each.fetch->inFlight = false;
        }
        // A fetch that went out ahead is of no use if the reply before it took another course than predicted.
        std::erase_if(asked, [](const Asked& each) {
            return each.fetch->ended || !each.fetch->route || each.offset != each.fetch->cursor.offset;
        });
        const auto& reply = arrived.reply;
        if (!reply || reply->errorCode != 0) {
            for (const Asked& each : asked) {
                reply ? handleError(*each.fetch, reply->errorCode, sent) : retryOrEnd(*each.fetch, reply.error(), sent);
            }
            return;
        }
        const auto* firstWithRecords = matchAnswers(asked, *reply);
        fetchAhead(asked);
        for (auto each = asked.begin(); each != asked.end() && !m_interrupted; ++each) {
            RangeFetch& fetch = *each->fetch;
            const bool hadItsTurn =
                reply->throttleTimeMs == 0 && (!firstWithRecords || each->answer == firstWithRecords);
            if (!each->answer) {
                // A throttled reply is empty on purpose.
                if (reply->throttleTimeMs == 0) {
                    retryOrEnd(fetch, temporary("The broker's reply did not include the partition."), sent);
                }
            } else if (usable(fetch, *each->answer, sent)) {
                read(fetch, {*each->answer, fetch.gaps, each->answer == firstWithRecords, fetch.route->leaderEpoch},
                     hadItsTurn, sent);
            }
            fetch.fetchFrom = fetch.cursor;
        }
    }

    /// Sends the next fetch before this reply is read, so that the broker and the network work meanwhile.
    void fetchAhead(const std::vector<Asked>& asked)
    {
        ++m_replyCount;
        bool allSound = true;
        for (const Asked& each : asked) {
            allSound &= each.answer && each.answer->errorCode == 0 && each.answer->divergingEpoch.endOffset < 0;
            if (each.answer && !each.answer->records.bytes.empty()) {
                each.fetch->fetchFrom = wire::LogWalker::predict(each.answer->records.bytes, each.fetch->cursor);
                const bool advances = each.fetch->fetchFrom.offset > each.offset;
                each.fetch->lastServed = advances ? m_replyCount : each.fetch->lastServed;
            }
        }
        if (allSound) {
            sendFetches();
        }
    }

    static Error temporary(const QString& summary)
    {
        return {.kind = ErrorKind::Other, .summary = summary, .temporary = true};
    }

    void handleError(RangeFetch& fetch, std::int16_t code, Clock::time_point sent)
    {
        if (code == RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE) {
            recoverPosition(fetch, sent);
        } else if (code == RD_KAFKA_RESP_ERR_INVALID_RECORD || code == RD_KAFKA_RESP_ERR_INVALID_MSG) {
            // The usual texts for these codes are about a record that was sent.
            end(fetch,
                fail(ErrorKind::Storage, "The broker reports that its log is corrupt.", explainCode(code).detail));
        } else {
            retryOrEnd(fetch, explainCode(code), sent);
        }
    }

    /// Returns false if the answer holds an error, after handling that error.
    bool usable(RangeFetch& fetch, const wire::FetchResponse::Partition& answer, Clock::time_point sent)
    {
        if (answer.errorCode != 0) {
            handleError(fetch, answer.errorCode, sent);
        } else if (answer.divergingEpoch.endOffset >= 0 && answer.divergingEpoch.endOffset < fetch.cursor.offset) {
            end(fetch, logTruncated(answer.divergingEpoch.endOffset));
        } else if (answer.divergingEpoch.endOffset >= 0) {
            // The logs agree as far as was read, but the broker no longer knows that epoch.
            fetch.cursor.lastEpoch = -1;
        } else {
            return true;
        }
        return false;
    }

    void read(RangeFetch& fetch, const wire::FetchedLog& log, bool hadItsTurn, Clock::time_point sent)
    {
        using End = wire::LogWalker::End;
        const std::int64_t before = fetch.cursor.offset;
        const End how = m_context.walker.walk(log, fetch.range, indexOf(fetch), fetch.cursor, m_listener, m_stop);
        m_interrupted = how == End::Stopped;
        const bool committed = m_context.isolation == Isolation::Committed && log.reply.lastStableOffset >= 0;
        const bool atEnd = before >= (committed ? log.reply.lastStableOffset : log.reply.highWatermark);
        if (how == End::Rewritten) {
            end(fetch, logTruncated(fetch.cursor.offset));
        } else if (m_interrupted || fetch.cursor.offset > before || (atEnd && fetch.follows())) {
            recover(fetch);
        } else if (atEnd) {
            // A new leader's high watermark may lag for a moment.
            retryOrEnd(fetch, temporary("The log was truncated during the read."), sent);
        } else if (hadItsTurn) {
            retryOrEnd(fetch, temporary("The broker returns no records, though its log has later offsets."), sent);
        }
    }

    Result<std::int64_t> lookUp(const RangeFetch& fetch, std::int64_t which) const
    {
        wire::ListOffsetsRequest request;
        request.topics = {
            {fetch.range.topic.toStdString(), {{fetch.range.partition, fetch.route->leaderEpoch, which}}}};
        return m_context.client->channel(fetch.route->leader)
            ->call(request, {m_stop})
            .and_then([](const wire::ListOffsetsResponse& reply) -> Result<std::int64_t> {
                if (reply.topics.empty() || reply.topics[0].partitions.empty()) {
                    return wire::malformed("ListOffsets");
                }
                const auto& row = reply.topics[0].partitions[0];
                return checkCode(row.errorCode).map([&] { return row.offset; });
            });
    }

    /// Finds out why an offset was out of range. The cursor never moves back.
    void recoverPosition(RangeFetch& fetch, Clock::time_point sent)
    {
        const auto start = lookUp(fetch, RD_KAFKA_OFFSET_SPEC_EARLIEST);
        if (start && *start > fetch.cursor.offset) {
            const std::int64_t next = std::min(*start, fetch.range.to);
            m_listener.lost(indexOf(fetch), deletedOffsets(fetch.cursor.offset, next));
            fetch.cursor = fetch.fetchFrom = {next};
            recover(fetch);
            return;
        }
        const auto last = start.and_then([&](std::int64_t) { return lookUp(fetch, RD_KAFKA_OFFSET_SPEC_LATEST); });
        // Asked twice, because a new leader's end may lag for a moment.
        if (last && *last < fetch.cursor.offset && fetch.failures > 0) {
            end(fetch, logTruncated(*last));
            return;
        }
        Error error = last ? explain(RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE) : last.error();
        error.temporary |= last.has_value();
        // A broker also gives this error for an epoch that it cannot place.
        fetch.cursor.lastEpoch = fetch.failures > 0 ? -1 : fetch.cursor.lastEpoch;
        retryOrEnd(fetch, error, sent);
    }

    void retryOrEnd(RangeFetch& fetch, const Error& error, Clock::time_point attemptBegan)
    {
        if (m_stop.stop_requested()) {
            return;
        }
        const auto now = Clock::now();
        fetch.failingSince = fetch.failures++ == 0 ? attemptBegan : fetch.failingSince;
        fetch.route.reset();
        fetch.fetchFrom = fetch.cursor;
        fetch.retryAt = now + std::min(25ms * (1 << std::min(fetch.failures, 6)), 1000ms);
        // A single failure never exhausts the time, which a slow listener may have used up.
        const auto failing = fetch.failures > 1 ? now - fetch.failingSince : 0s;
        const bool hopeless = error.kind == ErrorKind::NotFound
                                  ? failing > unknownTopicLimit
                                  : !error.isRetriable() || (!fetch.follows() && failing > failingLimit);
        if (hopeless) {
            end(fetch, Failure(withMissingPermission("Read on topic " + fetch.range.topic, error)));
        } else if (now - fetch.failingSince > delayWorthTelling) {
            fetch.delayTold = true;
            m_listener.delayed(indexOf(fetch), error);
        }
    }

    void recover(RangeFetch& fetch)
    {
        fetch.failures = 0;
        if (std::exchange(fetch.delayTold, false)) {
            m_listener.delayed(indexOf(fetch), std::nullopt);
        }
    }

    void end(RangeFetch& fetch, const Result<>& result)
    {
        recover(fetch);
        fetch.ended = true;
        --m_open;
        m_listener.ended(indexOf(fetch), result);
    }

    FetchContext& m_context;
    const ReadListener& m_listener;
    const std::stop_token& m_stop;
    std::vector<RangeFetch> m_fetches;
    size_t m_open;
    /// Never for a tail, whose fetches wait for records and would hold up those behind them.
    bool m_pipelined;
    std::shared_ptr<wire::Inbox<Arrived>> m_replies = std::make_shared<wire::Inbox<Arrived>>();
    /// By the number of the request.
    std::map<int, InFlight> m_inFlight;
    int m_sentCount = 0;
    std::map<QString, bool> m_compactedTopics;
    std::int64_t m_replyCount = 0;
    bool m_interrupted = false;
};

class WireReader : public RecordReader {
public:
    WireReader(const wire::SharedWire& client, Isolation isolation, MayBeCompacted mayBeCompacted)
        : m_context{client, isolation, wire::Routes(client), wire::LogWalker(isolation), std::move(mayBeCompacted)}
    {
    }

    void read(const std::vector<OffsetRange>& ranges, const ReadListener& listener,
              const std::stop_token& stop) override
    {
        WireRead(m_context, ranges, listener, stop).run();
    }

private:
    FetchContext m_context;
};

} // namespace

std::unique_ptr<RecordReader> createWireReader(const wire::SharedWire& client, Isolation isolation,
                                               MayBeCompacted mayBeCompacted)
{
    return std::make_unique<WireReader>(client, isolation, std::move(mayBeCompacted));
}

} // namespace topicscope::kafka
