#include "models/pulsar/pulsar_reader.h"

#include "models/base/task.h"
#include "models/pulsar/names.h"
#include "models/pulsar/web_socket_pool.h"
#include "models/pulsar/wire.h"

#include <list>

namespace topicscope::pulsar {

namespace {

using namespace std::chrono_literals;

constexpr size_t mostReaderLines = 32;
constexpr std::int64_t fetchesPerRound = 16;
/// A batch of this many messages comes sooner as one entry than as frames.
constexpr int largeBatch = 50;
/// A line costs about as much to open as this many requests.
constexpr int entriesWorthALine = 12;
/// After this long without a frame, REST is asked what holds the line up.
constexpr auto suspiciousSilence = 400ms;
constexpr auto stallLimit = 15s;

/// The reading of one range.
struct Lane {
    size_t range = 0;
    const Topic* topic = nullptr;
    int partition = 0;
    Log log;
    /// The first message that has not been delivered.
    std::int64_t next = 0;
    int nextIndex = 0;
    std::int64_t to = 0;
    std::optional<int> line;
    /// Entries in a row that a line would have served well.
    int smallEntries = 0;
    Clock::time_point fetchAfter;
    Clock::time_point advanced = Clock::now();
    /// Why there is no line to be had.
    std::optional<Error> lineError;
    /// What makes the result incomplete or inexact, though the read goes on.
    std::optional<Error> flaw;
    bool ended = false;

    [[nodiscard]] bool follows() const { return to == OffsetRange::endless; }
    [[nodiscard]] std::int64_t waiting() const { return std::min(to, log.end()) - next; }
};

/// One call of `read`.
class Pass {
public:
    Pass(Client& client, const ReadListener& listener, const std::stop_token& stop)
        : m_client(client), m_listener(listener), m_stop(stop)
    {
    }

    void run(const std::vector<OffsetRange>& ranges)
    {
        plan(ranges);
        while (going() && !m_lanes.empty()) {
            if (Clock::now() >= m_refreshAt) {
                refreshLogs();
            }
            const auto pause = Clock::now() + (fetchEntries() ? 0ms : 50ms);
            if (m_sockets) {
                std::ranges::for_each(m_sockets->await(pause, m_stop), [this](const auto& event) { receive(event); });
            } else {
                sleepUntil(pause, m_stop);
            }
            m_lanes.remove_if([](const Lane& lane) { return lane.ended; });
        }
    }

private:
    [[nodiscard]] bool going() const { return !m_enough && !m_stop.stop_requested(); }

    void plan(const std::vector<OffsetRange>& ranges)
    {
        for (size_t index = 0; index < ranges.size() && going(); ++index) {
            const OffsetRange& range = ranges[index];
            if (range.from >= range.to) {
                m_listener.ended(index, {});
                continue;
            }
            if (!m_topics.contains(range.topic)) {
                m_topics.emplace(range.topic, m_client.catalog.lookUp(range.topic, m_stop));
            }
            if (const Result<Topic>& topic = m_topics.at(range.topic)) {
                m_lanes.push_back({index, &*topic, range.partition, {}, range.from, range.skip, range.to});
            } else if (going()) {
                m_listener.ended(index, Failure(topic.error()));
            }
        }
    }

    /// A tail finds new entries this way, so an idle partition needs no line.
    void refreshLogs()
    {
        const auto started = Clock::now();
        std::map<const Topic*, std::vector<Lane*>> byTopic;
        for (Lane& lane : m_lanes) {
            byTopic[lane.topic].push_back(&lane);
        }
        for (const auto& [topic, lanes] : byTopic) {
            Topic part = *topic;
            part.partitions.clear();
            std::ranges::transform(lanes, std::back_inserter(part.partitions),
                                   [](const Lane* lane) { return Partition{lane->partition}; });
            const auto logs = m_client.ledgers.read(part, m_stop);
            for (Lane* lane : lanes) {
                adopt(*lane, logs.at(lane->partition));
            }
        }
        const bool following = std::ranges::any_of(m_lanes, &Lane::follows);
        m_refreshAt = following ? Clock::now() + std::max<Clock::duration>(300ms, (Clock::now() - started) * 5)
                                : Clock::time_point::max();
    }

    void adopt(Lane& lane, const Result<Log>& log)
    {
        if (!log) {
            stumble(lane, log.error());
            return;
        }
        lane.log = *log;
        lane.lineError = lane.follows() && Clock::now() - lane.advanced > stallLimit ? std::nullopt : lane.lineError;
        if (lane.topic->transient && lane.follows() && !lane.line && !dial(lane, "latest")) {
            const QString advice = m_client.hasSockets ? "" : socketAdvice;
            end(lane,
                lane.lineError
                    ? Failure(*lane.lineError)
                    : fail(ErrorKind::Other,
                           QString("A topic that stores nothing is followed by WebSocket, in at most %1 partitions.")
                               .arg(mostReaderLines),
                           {}, advice));
        } else if (lane.next < log->start()) {
            // Retention has overtaken the read, which goes on with what is left.
            moveTo(lane, log->start());
        } else if (!lane.follows() && lane.to > log->end()) {
            end(lane, fail(ErrorKind::NotFound, "The log became shorter while it was read."));
        }
    }

    /// Ends the lane if trying again is of no use.
    void stumble(Lane& lane, const Error& error)
    {
        const bool passing = error.kind == ErrorKind::TimedOut || error.kind == ErrorKind::Unreachable;
        if (!passing || (!lane.follows() && (lane.log.ledgers.empty() || Clock::now() - lane.advanced > stallLimit))) {
            end(lane, Failure(error));
        }
        lane.fetchAfter = Clock::now() + 1s;
    }

    /// Returns whether any lane was due.
    bool fetchEntries()
    {
        std::vector<Lane*> due;
        for (Lane& lane : m_lanes) {
            if (!lane.ended && lane.waiting() > 0 && Clock::now() >= lane.fetchAfter) {
                due.push_back(&lane);
            }
        }
        std::ranges::stable_sort(due, {}, &Lane::advanced);
        due.resize(std::min<size_t>(due.size(), fetchesPerRound));
        std::vector<std::pair<Lane*, std::int64_t>> fetches;
        for (Lane* lane : due) {
            const std::int64_t depth =
                lane->line
                    ? 1
                    : std::min(lane->waiting(), std::max<std::int64_t>(fetchesPerRound / 2 / std::ssize(due), 1));
            for (std::int64_t ahead = 0; ahead < depth; ++ahead) {
                fetches.emplace_back(lane, lane->next + ahead);
            }
        }
        std::vector<Result<Entry>> entries(fetches.size());
        inParallel(std::ssize(fetches), [&](qsizetype i) { entries[i] = fetch(*fetches[i].first, fetches[i].second); });
        for (size_t i = 0; i < fetches.size() && going(); ++i) {
            if (const auto [lane, offset] = fetches[i]; !lane->ended && lane->next == offset) {
                take(*lane, entries[i]);
            }
        }
        for (Lane* lane : due) {
            if (!lane->ended && !lane->line && lane->smallEntries >= 3 && lane->waiting() > entriesWorthALine) {
                dialAt(*lane, lane->next);
            }
        }
        return !due.empty();
    }

    [[nodiscard]] Result<Entry> fetch(const Lane& lane, std::int64_t offset) const
    {
        const MessageId id = lane.log.idAt(offset);
        const QString path =
            pathOf(holderOf(*lane.topic, lane.partition)) + QString("/ledger/%1/entry/%2").arg(id.ledger).arg(id.entry);
        return withMissingPermission("the permission to consume", m_client.admin.fetch(path, m_stop))
            .and_then(parseEntry);
    }

    void take(Lane& lane, Result<Entry>& entry)
    {
        if (!entry) {
            recover(lane, entry.error());
            return;
        }
        if (entry->kind == Entry::Kind::Uncommitted) {
            lane.fetchAfter = Clock::now() + 1s;
            if (!lane.follows()) {
                end(lane, fail(ErrorKind::Other, "An open transaction holds back the rest."));
            }
            return;
        }
        const bool hasNull = std::ranges::any_of(entry->records, [](const Record& record) { return !record.value; });
        if (hasNull) {
            hangUp(lane);
        } else if (!entry->exact && leftToLine(lane, *entry)) {
            return;
        }
        lane.smallEntries = hasNull || std::ssize(entry->records) >= largeBatch ? 0 : lane.smallEntries + 1;
        const MessageId id = lane.log.idAt(lane.next);
        for (Record& record : entry->records) {
            record.id = {id.ledger, id.entry, 0, record.id.batchIndex};
            deliver(lane, record, lane.next);
        }
        moveTo(lane, lane.next + 1);
    }

    void recover(Lane& lane, const Error& error)
    {
        const std::int64_t wanted = lane.next;
        if (const auto log = m_client.ledgers.read(*lane.topic, lane.partition, m_stop)) {
            adopt(lane, log);
        }
        if (lane.next != wanted || lane.ended) {
            return;
        }
        // Properties that overflow the web server's headers fail by REST alone.
        if (Entry unread{.exact = false}; error.kind != ErrorKind::Other || !leftToLine(lane, unread)) {
            stumble(lane, error);
        }
    }

    /// For an entry that REST cannot give whole. Returns false if that has to do.
    bool leftToLine(Lane& lane, const Entry& entry)
    {
        const bool chunk = entry.kind == Entry::Kind::Chunk;
        if (lane.line && Clock::now() - std::max(lane.advanced, m_dialled) > stallLimit) {
            hangUp(lane);
            lane.lineError = {ErrorKind::TimedOut, "The WebSocket stayed silent."};
        }
        if (!m_client.hasSockets || lane.lineError) {
            if (chunk || lane.lineError) {
                lane.flaw = {ErrorKind::Other,
                             chunk
                                 ? "Chunked messages were passed over: only WebSocket joins them."
                                 : "A space in a key or a property may stand for another character: WebSocket failed.",
                             lane.lineError ? lane.lineError->text() : "", m_client.hasSockets ? "" : socketAdvice};
            }
            return false;
        }
        if (!lane.line) {
            const auto idle = std::ranges::find_if(m_lines, [](const auto& each) {
                return each.second->waiting() <= 0 && !each.second->topic->transient;
            });
            if (m_lines.size() >= mostReaderLines && idle != m_lines.end()) {
                hangUp(*idle->second);
            }
            dialAt(lane, std::max(lane.next - std::max(entry.chunk, 0), lane.log.start()));
        }
        lane.fetchAfter = Clock::now() + suspiciousSilence;
        return true;
    }

    void dialAt(Lane& lane, std::int64_t offset)
    {
        dial(lane, offset > lane.log.start() ? startAfter(lane.log.idAt(offset - 1)) : "earliest");
    }

    bool dial(Lane& lane, const QString& start)
    {
        if (!m_client.hasSockets || lane.lineError || m_lines.size() >= mostReaderLines) {
            return false;
        }
        if (!m_sockets) {
            m_sockets = std::make_unique<WebSocketPool>(m_client.admin.service());
        }
        // The window bounds what waits in memory, here and in the broker.
        const std::int64_t entryBytes =
            lane.log.storedBytes / std::max<std::int64_t>(lane.log.end() - lane.log.start(), 1);
        const std::int64_t window = std::clamp<std::int64_t>((2 << 20) / (entryBytes + 1), 2, 500);
        lane.line = m_sockets->open("reader/" + pathOf(holderOf(*lane.topic, lane.partition)) +
                                    "?readerName=topicscope&cryptoFailureAction=CONSUME&receiverQueueSize=" +
                                    QString::number(window) + "&messageId=" + encoded(start));
        m_lines[*lane.line] = &lane;
        m_dialled = Clock::now();
        lane.fetchAfter = m_dialled + suspiciousSilence;
        return true;
    }

    void hangUp(Lane& lane)
    {
        if (const auto line = std::exchange(lane.line, std::nullopt)) {
            m_sockets->close(*line);
            m_lines.erase(*line);
            lane.fetchAfter = {};
            lane.smallEntries = 0;
        }
    }

    void receive(const WebSocketPool::Event& event)
    {
        const auto found = m_lines.find(event.line);
        if (found == m_lines.end() || event.kind == WebSocketPool::Event::Kind::Opened || !going()) {
            return;
        }
        Lane& lane = *found->second;
        auto delivery =
            event.kind == WebSocketPool::Event::Kind::Frame ? parseDelivery(event.frame) : Failure(event.error);
        if (!delivery) {
            hangUp(lane);
            lane.lineError = delivery.error();
            return;
        }
        m_sockets->send(event.line, delivery->acknowledgement);
        lane.fetchAfter = Clock::now() + suspiciousSilence;
        const MessageId id = delivery->record.id;
        if (!lane.topic->transient && !lane.log.offsetOf(id)) {
            adopt(lane, m_client.ledgers.read(*lane.topic, lane.partition, m_stop));
        }
        const auto offset = lane.topic->transient ? lane.next : lane.log.offsetOf(id);
        if (!offset) {
            hangUp(lane);
        } else if (*offset >= lane.to) {
            moveTo(lane, lane.to);
        } else if (*offset >= lane.next && !lane.ended) {
            deliver(lane, delivery->record, *offset);
            if (delivery->endsEntry || lane.topic->transient) {
                moveTo(lane, *offset + 1);
            }
            if (id.batchIndex >= largeBatch && lane.waiting() > 1) {
                hangUp(lane);
            }
        }
    }

    /// Passes over what the other API has delivered already.
    void deliver(Lane& lane, Record& record, std::int64_t offset)
    {
        const int index = std::max(record.id.batchIndex, 0);
        if (!going() || (offset == lane.next && index < lane.nextIndex)) {
            return;
        }
        record.partition = lane.partition;
        record.offset = offset;
        record.id.partition = lane.topic->partitioned ? lane.partition : -1;
        m_enough = !m_listener.record(lane.range, record.view(m_headers));
        lane.next = offset;
        lane.nextIndex = index + 1;
        lane.advanced = Clock::now();
    }

    void moveTo(Lane& lane, std::int64_t offset)
    {
        lane.next = offset;
        lane.nextIndex = 0;
        lane.advanced = Clock::now();
        if (offset >= lane.to) {
            end(lane, lane.flaw ? Failure(*lane.flaw) : Result<>());
        }
    }

    void end(Lane& lane, const Result<>& result)
    {
        hangUp(lane);
        // After a stop, a part of the last batch may not have been delivered.
        if (!std::exchange(lane.ended, true) && going()) {
            m_listener.ended(lane.range, result);
        }
    }

    Client& m_client;
    const ReadListener& m_listener;
    const std::stop_token& m_stop;
    std::map<QString, Result<Topic>> m_topics;
    std::list<Lane> m_lanes;
    std::unique_ptr<WebSocketPool> m_sockets;
    std::map<int, Lane*> m_lines;
    Clock::time_point m_dialled;
    Clock::time_point m_refreshAt;
    std::vector<HeaderView> m_headers;
    bool m_enough = false;
};

class PulsarReader : public RecordReader {
public:
    explicit PulsarReader(std::shared_ptr<Client> client) : m_client(std::move(client)) {}

    void read(const std::vector<OffsetRange>& ranges, const ReadListener& listener,
              const std::stop_token& stop) override
    {
        Pass(*m_client, listener, stop).run(ranges);
    }

private:
    std::shared_ptr<Client> m_client;
};

} // namespace

std::unique_ptr<RecordReader> createReader(std::shared_ptr<Client> client)
{
    return std::make_unique<PulsarReader>(std::move(client));
}

} // namespace topicscope::pulsar
