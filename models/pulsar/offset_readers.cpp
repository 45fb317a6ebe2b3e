#include "models/pulsar/offset_readers.h"

#include "models/base/task.h"
#include "models/pulsar/names.h"
#include "models/pulsar/wire.h"

#include <QSet>

#include <condition_variable>
#include <numeric>

namespace topicscope::pulsar {

namespace {

/// Reads the brokers' counters. Each topic has its own request, so a slow topic does not hold up the others.
class CounterReader : public OffsetReader {
public:
    CounterReader(std::shared_ptr<Client> client, std::vector<Topic> topics)
        : m_shared(std::make_shared<Shared>(std::move(client), std::move(topics)))
    {
    }

    /// The polling order is preserved, since it follows from when each topic's statistics were last read.
    void retarget(const Metadata& metadata) override
    {
        std::exchange(m_stop, {}).request_stop();
        m_shared = std::make_shared<Shared>(m_shared->client, metadata.topics);
    }

    ~CounterReader() override { m_stop.request_stop(); }

    std::vector<OffsetReading> sweep(Clock::time_point deadline, std::stop_token stop) override
    {
        Shared& shared = *m_shared;
        std::unique_lock lock(shared.mutex);
        const std::vector<size_t> due = choose();
        runInBackground([shared = m_shared, due, ended = m_stop.get_token()] {
            inParallel(std::ssize(due), [&](qsizetype i) { shared->ask(due[i], ended); });
        });
        shared.answered.wait_until(lock, stop, deadline, [&] {
            return std::ranges::none_of(due, [&](size_t topic) { return shared.states[topic] == State::Asked; });
        });
        std::vector<OffsetReading> all;
        for (size_t topic = 0; topic < shared.topics.size(); ++topic) {
            State& state = shared.states[topic];
            std::vector<OffsetReading> readings =
                state == State::Asked ? std::vector<OffsetReading>()
                                      : shared.client->statistics.last(shared.topics[topic].name).readings;
            readings.resize(shared.topics[topic].partitions.size());
            for (OffsetReading& reading : readings) {
                reading.held = state == State::Waiting;
                all.push_back(reading);
            }
            state = state == State::Answered ? State::Waiting : state;
        }
        return all;
    }

private:
    enum class State { Waiting, Asked, Answered };

    struct Shared {
        Shared(std::shared_ptr<Client> client, std::vector<Topic> topics)
            : client(std::move(client)), topics(std::move(topics)), states(this->topics.size())
        {
        }

        std::shared_ptr<Client> client;
        std::vector<Topic> topics;
        std::mutex mutex;
        std::condition_variable_any answered;
        std::vector<State> states;

        void ask(size_t topic, const std::stop_token& stop)
        {
            std::ignore = client->statistics.read(topics[topic], false, stop);
            const std::scoped_lock lock(mutex);
            states[topic] = State::Answered;
            answered.notify_all();
        }
    };

    /// Picks the topics to poll: the topic on screen, then the topics that have waited longest.
    std::vector<size_t> choose()
    {
        Shared& shared = *m_shared;
        const QString firstTopic = shared.client->catalog.firstTopic();
        std::vector<std::pair<Clock::time_point, size_t>> waiting;
        for (size_t topic = 0; topic < shared.topics.size(); ++topic) {
            const QString& name = shared.topics[topic].name;
            if (shared.states[topic] == State::Waiting) {
                waiting.emplace_back(
                    name == firstTopic ? Clock::time_point::min() : shared.client->statistics.last(name).time, topic);
            }
        }
        std::ranges::sort(waiting);
        const auto room = std::max<std::ptrdiff_t>(topicsPerSweep - std::ranges::count(shared.states, State::Asked), 1);
        std::vector<size_t> due(std::min(room, std::ssize(waiting)));
        for (size_t i = 0; i < due.size(); ++i) {
            due[i] = waiting[i].second;
            shared.states[due[i]] = State::Asked;
        }
        return due;
    }

    std::shared_ptr<Shared> m_shared;
    std::stop_source m_stop;
};

/// Finds the offset of a LogPosition in each log. Ignores the sweep's deadline, since each request has its own timeout.
class PositionReader : public OffsetReader {
public:
    PositionReader(std::shared_ptr<Client> client, std::vector<Topic> topics, LogPosition position)
        : m_client(std::move(client)), m_topics(std::move(topics)), m_position(position)
    {
    }

    void retarget(const Metadata& metadata) override { m_topics = metadata.topics; }

    std::vector<OffsetReading> sweep(Clock::time_point /*deadline*/, std::stop_token stop) override
    {
        std::vector<std::map<int, Result<Log>>> logs(m_topics.size());
        inParallel(std::ssize(m_topics),
                   [&](qsizetype topic) { logs[topic] = m_client->ledgers.read(m_topics[topic], stop); });
        std::vector<std::pair<size_t, int>> places;
        for (size_t topic = 0; topic < m_topics.size(); ++topic) {
            for (const Partition& partition : m_topics[topic].partitions) {
                places.emplace_back(topic, partition.id);
            }
        }
        std::vector<OffsetReading> readings(places.size());
        inParallel(std::ssize(places), [&](qsizetype i) {
            const auto [topic, partition] = places[i];
            const Result<Log>& log = logs[topic].at(partition);
            const auto offset = log ? find(holderOf(m_topics[topic], partition), *log, stop) : Failure(log.error());
            if (offset) {
                readings[i] = {.offset = *offset, .time = Clock::now(), .compactedApart = log->compactedApart};
            } else {
                readings[i].error = std::make_shared<const Error>(offset.error());
            }
        });
        return readings;
    }

private:
    Result<std::int64_t> find(const QString& name, const Log& log, const std::stop_token& stop)
    {
        if (const auto* end = std::get_if<LogEnd>(&m_position)) {
            return *end == LogEnd::Start ? log.start() : log.end();
        }
        if (const auto* id = std::get_if<MessageId>(&m_position)) {
            return log.holds(*id) ? log.seek(*id) : foreignId;
        }
        if (log.start() == log.end()) {
            return pastLastRecord;
        }
        if (log.compactedApart) {
            return searchByTime(name, log, stop);
        }
        const auto found =
            m_client->admin.get(pathOf(name) + "/messageid/" + QString::number(std::get<AtTime>(m_position).ms), stop);
        if (!found) {
            return Failure(found.error());
        }
        const std::int64_t offset = log.seek({(*found)["ledgerId"].toInteger(), (*found)["entryId"].toInteger()});
        return offset == log.end() ? pastLastRecord : offset;
    }

    /// On a compacted topic the broker searches the compacted copy, and so passes over entries that are still stored.
    Result<std::int64_t> searchByTime(const QString& name, const Log& log, const std::stop_token& stop)
    {
        std::int64_t low = log.start();
        for (std::int64_t high = log.end(); low < high;) {
            const std::int64_t middle = std::midpoint(low, high);
            auto published = readPublishTime(*m_client, name, log.idAt(middle), stop);
            if (!published) {
                return published;
            }
            if (*published < std::get<AtTime>(m_position).ms) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low == log.end() ? pastLastRecord : low;
    }

    std::shared_ptr<Client> m_client;
    std::vector<Topic> m_topics;
    LogPosition m_position;
};

} // namespace

Result<std::int64_t> readPublishTime(Client& client, const QString& holder, const MessageId& id,
                                     const std::stop_token& stop)
{
    return client.admin.fetch(pathOf(holder) + QString("/ledger/%1/entry/%2").arg(id.ledger).arg(id.entry), stop)
        .map([](const auto& reply) -> std::int64_t { return publishTimeOf(reply); });
}

std::unique_ptr<OffsetReader> createCounterReader(std::shared_ptr<Client> client, const Metadata& metadata)
{
    return std::make_unique<CounterReader>(std::move(client), metadata.topics);
}

std::unique_ptr<OffsetReader> createPositionReader(std::shared_ptr<Client> client, const Metadata& metadata,
                                                   LogPosition position)
{
    return std::make_unique<PositionReader>(std::move(client), metadata.topics, position);
}

} // namespace topicscope::pulsar
