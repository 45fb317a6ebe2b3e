#include "models/pulsar/pulsar_reader.h"

#include "models/base/format.h"
#include "models/base/task.h"
#include "models/pulsar/names.h"
#include "models/pulsar/schemas.h"
#include "models/pulsar/web_socket_pool.h"
#include "models/pulsar/wire.h"

#include <list>

namespace topicscope::pulsar {

namespace {

using namespace std::chrono_literals;

constexpr size_t mostReaderSockets = 32;
constexpr std::int64_t fetchesPerRound = 16;
/// A batch of this many messages arrives faster as one REST entry than as WebSocket frames.
constexpr int largeBatch = 50;
/// Opening a socket costs about as much as this many REST requests.
constexpr int entriesWorthASocket = 12;
/// After this long without a frame, the next entry is fetched by REST, in case that entry has stalled the socket.
constexpr auto socketSilenceLimit = 400ms;
constexpr auto stallLimit = 15s;
constexpr auto retryPause = 500ms;

/// The progress of reading one range.
struct RangeRead {
    size_t range = 0;
    const Topic* topic = nullptr;
    int partition = 0;
    Log log;
    /// The offset and the batch index of the first message that has not been delivered.
    std::int64_t next = 0;
    int nextIndex = 0;
    std::int64_t to = 0;
    std::optional<int> socketId;
    /// The number of consecutive entries that suit a socket: no large batch, and no null value.
    int smallEntries = 0;
    Clock::time_point fetchAfter;
    Clock::time_point lastProgress = Clock::now();
    /// Why the last socket failed. No socket is opened while this is set.
    std::optional<Error> socketError;
    /// Why the result is incomplete or inexact. The read continues, and reports this error at the end of the range.
    std::optional<Error> deferredError;
    /// Set while the range waits for its broker.
    std::optional<Clock::time_point> failingSince;
    bool ended = false;
    /// The schema version of the last entry that REST returned, and that entry's offset.
    std::int64_t schemaVersion = -1;
    std::int64_t versionedOffset = -1;

    [[nodiscard]] bool follows() const { return to == OffsetRange::endless; }
    [[nodiscard]] std::int64_t entriesLeft() const { return std::min(to, log.end()) - next; }
};

/// The state of one call of `RecordReader::read`.
class ReadCall {
public:
    ReadCall(Client& client, const ReadListener& listener, const std::stop_token& stop)
        : m_client(client), m_listener(listener), m_stop(stop)
    {
    }

    void run(const std::vector<OffsetRange>& ranges)
    {
        plan(ranges);
        while (shouldContinue() && !m_reads.empty()) {
            if (Clock::now() >= m_refreshAt) {
                refreshAllLogs();
            } else if (Clock::now() >= m_retryAt) {
                refreshLogs([](const RangeRead& read) { return read.failingSince.has_value(); });
            }
            const auto pause = Clock::now() + (fetchEntries() ? 0ms : 50ms);
            if (m_pool) {
                std::ranges::for_each(m_pool->await(pause, m_stop), [this](const auto& event) { receive(event); });
            } else {
                sleepUntil(pause, m_stop);
            }
            m_reads.remove_if([](const RangeRead& read) { return read.ended; });
        }
    }

private:
    [[nodiscard]] bool shouldContinue() const { return !m_listenerDone && !m_stop.stop_requested(); }

    void plan(const std::vector<OffsetRange>& ranges)
    {
        for (size_t index = 0; index < ranges.size() && shouldContinue(); ++index) {
            const OffsetRange& range = ranges[index];
            if (range.from >= range.to) {
                m_listener.ended(index, {});
                continue;
            }
            if (!m_topics.contains(range.topic)) {
                m_topics.emplace(range.topic, m_client.catalog.lookUp(range.topic, m_stop));
            }
            if (const Result<Topic>& topic = m_topics.at(range.topic)) {
                m_reads.push_back({index, &*topic, range.partition, {}, range.from, range.skip, range.to});
            } else if (shouldContinue()) {
                m_listener.ended(index, Failure(topic.error()));
            }
        }
    }

    /// Reads each range's ledgers again. A tail finds new entries this way, so an idle partition needs no socket.
    void refreshAllLogs()
    {
        const auto started = Clock::now();
        refreshLogs([](const RangeRead&) { return true; });
        const bool following = std::ranges::any_of(m_reads, &RangeRead::follows);
        m_refreshAt = following ? Clock::now() + std::max<Clock::duration>(300ms, (Clock::now() - started) * 5)
                                : Clock::time_point::max();
    }

    void refreshLogs(const std::function<bool(const RangeRead&)>& isDue)
    {
        m_retryAt = Clock::time_point::max();
        std::map<const Topic*, std::vector<RangeRead*>> byTopic;
        for (RangeRead& read : m_reads) {
            if (isDue(read)) {
                byTopic[read.topic].push_back(&read);
            }
        }
        for (const auto& [topic, reads] : byTopic) {
            Topic part = *topic;
            part.partitions.clear();
            std::ranges::transform(reads, std::back_inserter(part.partitions),
                                   [](const RangeRead* read) { return Partition{read->partition}; });
            const auto logs = m_client.ledgers.read(part, m_stop);
            for (RangeRead* read : reads) {
                updateLog(*read, logs.at(read->partition));
            }
        }
    }

    void updateLog(RangeRead& read, const Result<Log>& log)
    {
        if (!log) {
            handleError(read, log.error());
            // A tail meets silence again at its regular refresh, and each further try would cost a time-out.
            m_retryAt = log.error().temporary ? read.fetchAfter : m_retryAt;
            return;
        }
        read.log = *log;
        if (read.entriesLeft() <= 0) {
            noteRecovery(read);
        }
        read.socketError =
            read.follows() && Clock::now() - read.lastProgress > stallLimit ? std::nullopt : read.socketError;
        if (read.topic->transient && read.follows() && !read.socketId && !openSocket(read, "latest")) {
            const QString advice = m_client.hasSockets ? "" : socketAdvice;
            end(read, read.socketError ? Failure(*read.socketError)
                                       : fail(ErrorKind::Other,
                                              QString("A non-persistent topic can be followed only through WebSocket, "
                                                      "and in at most %1 partitions.")
                                                  .arg(mostReaderSockets),
                                              {}, advice));
        } else if (read.next < log->start()) {
            if (const std::int64_t lost = std::min(log->start(), read.to) - read.next;
                lost > 0 && !read.topic->transient) {
                m_listener.lost(read.range,
                                {ErrorKind::NotFound,
                                 QString("Retention deleted %1 of the requested entries before they could be read.")
                                     .arg(format::count(lost)),
                                 "An entry holds one message, or a batch of them."});
            }
            moveTo(read, log->start());
        } else if (!read.follows() && read.to > log->end()) {
            end(read, fail(ErrorKind::NotFound, "The log was truncated during the read."));
        }
    }

    /// Schedules a retry, or ends the range if retrying is of no use.
    void handleError(RangeRead& read, const Error& error)
    {
        read.failingSince = read.failingSince.value_or(Clock::now());
        read.fetchAfter = Clock::now() + retryPause;
        const auto waited = Clock::now() - *read.failingSince;
        const bool begun = read.follows() || !read.log.ledgers.empty();
        const bool mayPass = error.temporary || (error.isSilence() && begun);
        if (!mayPass || (!read.follows() && waited > stallLimit)) {
            end(read, Failure(error));
        } else if (waited >= handoverTime) {
            m_listener.delayed(read.range, error);
        }
    }

    void noteRecovery(RangeRead& read)
    {
        if (std::exchange(read.failingSince, std::nullopt)) {
            m_listener.delayed(read.range, std::nullopt);
        }
    }

    /// Fetches one round of entries by REST. Returns whether any range was due for a fetch.
    bool fetchEntries()
    {
        std::vector<RangeRead*> due;
        for (RangeRead& read : m_reads) {
            if (!read.ended && read.entriesLeft() > 0 && Clock::now() >= read.fetchAfter) {
                due.push_back(&read);
            }
        }
        std::ranges::stable_sort(due, {}, &RangeRead::lastProgress);
        due.resize(std::min<size_t>(due.size(), fetchesPerRound));
        std::vector<std::pair<RangeRead*, std::int64_t>> fetches;
        for (RangeRead* read : due) {
            const std::int64_t depth =
                read->socketId
                    ? 1
                    : std::min(read->entriesLeft(), std::max<std::int64_t>(fetchesPerRound / 2 / std::ssize(due), 1));
            for (std::int64_t ahead = 0; ahead < depth; ++ahead) {
                fetches.emplace_back(read, read->next + ahead);
            }
        }
        std::vector<Result<Entry>> entries(fetches.size());
        inParallel(std::ssize(fetches), [&](qsizetype i) { entries[i] = fetch(*fetches[i].first, fetches[i].second); });
        for (size_t i = 0; i < fetches.size() && shouldContinue(); ++i) {
            if (const auto [read, offset] = fetches[i]; !read->ended && read->next == offset) {
                handleEntry(*read, entries[i]);
            }
        }
        for (RangeRead* read : due) {
            if (!read->ended && !read->socketId && read->smallEntries >= 3 && !needsVersions(*read) &&
                read->entriesLeft() > entriesWorthASocket) {
                openSocketAt(*read, read->next);
            }
        }
        return !due.empty();
    }

    [[nodiscard]] Result<Entry> fetch(const RangeRead& read, std::int64_t offset) const
    {
        const MessageId id = read.log.idAt(offset);
        const QString path =
            pathOf(holderOf(*read.topic, read.partition)) + QString("/ledger/%1/entry/%2").arg(id.ledger).arg(id.entry);
        return withMissingPermission("the permission to consume", m_client.admin.fetch(path, m_stop))
            .and_then(parseEntry);
    }

    /// A socket does not tell a message's schema version, which matters if the topic has several or may get more.
    bool needsVersions(const RangeRead& read)
    {
        const auto [count, isNew] = m_schemaCounts.try_emplace(read.topic);
        if (isNew && !read.topic->transient) {
            if (const auto schemas = readSchemas(m_client.admin, read.topic->name, m_stop)) {
                count->second = schemas->size();
            } else if (schemas.error().isRetriable()) {
                // Versions that are not needed cost only time.
                count->second = std::numeric_limits<size_t>::max();
            }
        }
        return count->second > (read.follows() ? 0 : 1);
    }

    /// The schema version of an entry that came by a socket. Fails if the topic's owner is away.
    Result<std::int64_t> versionAt(RangeRead& read, std::int64_t offset)
    {
        if (!needsVersions(read)) {
            return -1;
        }
        if (read.versionedOffset != offset) {
            const auto entry = fetch(read, offset);
            if (!entry && entry.error().isRetriable()) {
                return Failure(entry.error());
            }
            read.schemaVersion = entry ? entry->schemaVersion : -1;
            read.versionedOffset = offset;
        }
        return read.schemaVersion;
    }

    void handleEntry(RangeRead& read, Result<Entry>& entry)
    {
        if (!entry) {
            handleFetchError(read, entry.error());
            return;
        }
        noteRecovery(read);
        if (entry->kind == Entry::Kind::Uncommitted) {
            read.fetchAfter = Clock::now() + 1s;
            if (!read.follows()) {
                end(read,
                    fail(ErrorKind::Other, "The remaining messages cannot be read until an open transaction ends."));
            }
            return;
        }
        read.schemaVersion = entry->schemaVersion;
        read.versionedOffset = read.next;
        const bool hasNull = std::ranges::any_of(entry->records, [](const Record& record) { return !record.value; });
        if (hasNull) {
            closeSocket(read);
        } else if (!entry->exact && deferToSocket(read, *entry)) {
            return;
        }
        read.smallEntries = hasNull || std::ssize(entry->records) >= largeBatch ? 0 : read.smallEntries + 1;
        const MessageId id = read.log.idAt(read.next);
        for (Record& record : entry->records) {
            record.id = {id.ledger, id.entry, 0, record.id.batchIndex};
            record.schemaVersion = entry->schemaVersion;
            deliver(read, record, read.next);
        }
        moveTo(read, read.next + 1);
    }

    void handleFetchError(RangeRead& read, const Error& error)
    {
        const std::int64_t wanted = read.next;
        if (const auto log = m_client.ledgers.read(*read.topic, read.partition, m_stop)) {
            updateLog(read, log);
        }
        if (read.next != wanted || read.ended) {
            return;
        }
        // Properties that overflow the web server's headers fail only by REST, so try a socket.
        if (Entry unread{.exact = false};
            error.kind != ErrorKind::Other || error.temporary || !deferToSocket(read, unread)) {
            handleError(read, error);
        }
    }

    /// Leaves an entry that REST cannot return intact to a socket. Returns false if no socket can be used, so the REST
    /// result must do.
    bool deferToSocket(RangeRead& read, const Entry& entry)
    {
        const bool chunk = entry.kind == Entry::Kind::Chunk;
        if (read.socketId && Clock::now() - std::max(read.lastProgress, m_lastSocketOpened) > stallLimit) {
            closeSocket(read);
            read.socketError = {ErrorKind::TimedOut, "No data arrived on the WebSocket in time."};
        }
        if (!m_client.hasSockets || read.socketError) {
            if (chunk || read.socketError) {
                read.deferredError = {
                    ErrorKind::Other,
                    chunk ? "Chunked messages were skipped: only the WebSocket API can reassemble them."
                          : "WebSocket failed, so the REST API was used. In keys and properties, characters outside "
                            "Latin-1 may appear as spaces.",
                    read.socketError ? read.socketError->text() : "", m_client.hasSockets ? "" : socketAdvice};
            }
            return false;
        }
        if (!read.socketId) {
            const auto idle = std::ranges::find_if(m_readBySocket, [](const auto& each) {
                return each.second->entriesLeft() <= 0 && !each.second->topic->transient;
            });
            if (m_readBySocket.size() >= mostReaderSockets && idle != m_readBySocket.end()) {
                closeSocket(*idle->second);
            }
            openSocketAt(read, std::max(read.next - std::max(entry.chunk, 0), read.log.start()));
        }
        read.fetchAfter = Clock::now() + socketSilenceLimit;
        return true;
    }

    void openSocketAt(RangeRead& read, std::int64_t offset)
    {
        openSocket(read, offset > read.log.start() ? startAfter(read.log.idAt(offset - 1)) : "earliest");
    }

    bool openSocket(RangeRead& read, const QString& start)
    {
        if (!m_client.hasSockets || read.socketError || m_readBySocket.size() >= mostReaderSockets) {
            return false;
        }
        if (!m_pool) {
            m_pool = std::make_unique<WebSocketPool>(m_client.admin.service());
        }
        // The receiver queue's size bounds the messages buffered in this process and in the broker.
        const std::int64_t entryBytes =
            read.log.storedBytes / std::max<std::int64_t>(read.log.end() - read.log.start(), 1);
        const std::int64_t window = std::clamp<std::int64_t>((2 << 20) / (entryBytes + 1), 2, 500);
        read.socketId = m_pool->open("reader/" + pathOf(holderOf(*read.topic, read.partition)) +
                                     "?readerName=topicscope&cryptoFailureAction=CONSUME&receiverQueueSize=" +
                                     QString::number(window) + "&messageId=" + encoded(start));
        m_readBySocket[*read.socketId] = &read;
        m_lastSocketOpened = Clock::now();
        read.fetchAfter = m_lastSocketOpened + socketSilenceLimit;
        return true;
    }

    void closeSocket(RangeRead& read)
    {
        if (const auto socketId = std::exchange(read.socketId, std::nullopt)) {
            m_pool->close(*socketId);
            m_readBySocket.erase(*socketId);
            read.fetchAfter = {};
            read.smallEntries = 0;
        }
    }

    void receive(const WebSocketPool::Event& event)
    {
        const auto found = m_readBySocket.find(event.socketId);
        if (found == m_readBySocket.end() || event.kind == WebSocketPool::Event::Kind::Opened || !shouldContinue()) {
            return;
        }
        RangeRead& read = *found->second;
        auto delivery =
            event.kind == WebSocketPool::Event::Kind::Frame ? parseDelivery(event.frame) : Failure(event.error);
        if (!delivery) {
            closeSocket(read);
            read.socketError = delivery.error();
            return;
        }
        m_pool->send(event.socketId, delivery->acknowledgement);
        read.fetchAfter = Clock::now() + socketSilenceLimit;
        const MessageId id = delivery->record.id;
        // A socket passes over ledgers that retention has deleted, which only a new list of the ledgers shows.
        const auto known = read.log.offsetOf(id);
        if (!read.topic->transient &&
            (!known || (*known > read.next && read.log.idAt(read.next).ledger != id.ledger))) {
            const auto log = m_client.ledgers.read(*read.topic, read.partition, m_stop);
            if (!log) {
                closeSocket(read);
                updateLog(read, log);
                return;
            }
            updateLog(read, log);
        }
        const auto offset = read.topic->transient ? read.next : read.log.offsetOf(id);
        if (!offset) {
            closeSocket(read);
        } else if (*offset >= read.to) {
            moveTo(read, read.to);
        } else if (*offset >= read.next && !read.ended) {
            const auto version = versionAt(read, *offset);
            if (!version) {
                closeSocket(read);
                handleError(read, version.error());
                return;
            }
            delivery->record.schemaVersion = *version;
            deliver(read, delivery->record, *offset);
            if (delivery->endsEntry || read.topic->transient) {
                moveTo(read, *offset + 1);
            }
            if (id.batchIndex >= largeBatch && read.entriesLeft() > 1) {
                closeSocket(read);
            }
        }
    }

    /// Passes the record to the listener, unless the other API (REST or WebSocket) has delivered it already.
    void deliver(RangeRead& read, Record& record, std::int64_t offset)
    {
        const int index = std::max(record.id.batchIndex, 0);
        if (!shouldContinue() || (offset == read.next && index < read.nextIndex)) {
            return;
        }
        record.partition = read.partition;
        record.offset = offset;
        record.id.partition = read.topic->partitioned ? read.partition : -1;
        m_listenerDone = !m_listener.record(read.range, record.view(m_headers));
        read.next = offset;
        read.nextIndex = index + 1;
        read.lastProgress = Clock::now();
    }

    void moveTo(RangeRead& read, std::int64_t offset)
    {
        read.next = offset;
        read.nextIndex = 0;
        read.lastProgress = Clock::now();
        noteRecovery(read);
        if (offset >= read.to) {
            end(read, read.deferredError ? Failure(*read.deferredError) : Result<>());
        }
    }

    void end(RangeRead& read, const Result<>& result)
    {
        closeSocket(read);
        noteRecovery(read);
        // After a stop, a part of the last batch may not have been delivered.
        if (!std::exchange(read.ended, true) && shouldContinue()) {
            m_listener.ended(read.range, result);
        }
    }

    Client& m_client;
    const ReadListener& m_listener;
    const std::stop_token& m_stop;
    std::map<QString, Result<Topic>> m_topics;
    std::map<const Topic*, size_t> m_schemaCounts;
    std::list<RangeRead> m_reads;
    std::unique_ptr<WebSocketPool> m_pool;
    std::map<int, RangeRead*> m_readBySocket;
    Clock::time_point m_lastSocketOpened;
    Clock::time_point m_refreshAt;
    /// When to read the logs again that had no owner.
    Clock::time_point m_retryAt = Clock::time_point::max();
    std::vector<HeaderView> m_headers;
    bool m_listenerDone = false;
};

class PulsarReader : public RecordReader {
public:
    explicit PulsarReader(std::shared_ptr<Client> client) : m_client(std::move(client)) {}

    void read(const std::vector<OffsetRange>& ranges, const ReadListener& listener,
              const std::stop_token& stop) override
    {
        ReadCall(*m_client, listener, stop).run(ranges);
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
