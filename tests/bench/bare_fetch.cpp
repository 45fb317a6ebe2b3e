#include "tests/bench/bare_fetch.h"

#include "models/kafka/wire/batch.h"
#include "models/kafka/wire/connector.h"
#include "models/kafka/wire/log_messages.h"
#include "tests/support/programs.h"

#include <QThread>

#include <cstring>
#include <thread>

namespace topicscope::bench {
namespace {

using namespace kafka::wire;
using namespace std::chrono_literals;
using test::must;

class BareLoop {
public:
    BareLoop(const QString& server, std::string needle)
        : m_connection(must(Connector({}, false).open(must(parseEndpoints(server)).front(), m_waker, {}))),
          m_needle(std::move(needle))
    {
        m_connection->trust();
    }

    int count(const QString& topic, int partition, std::int64_t end)
    {
        // The last version that names the topic.
        constexpr int version = 12;
        constexpr int fetchBytes = 4 << 20;
        int matches = 0;
        for (std::int64_t offset = 0; offset < end;) {
            FetchRequest request{.maxWaitMs = 500, .minBytes = 1, .maxBytes = fetchBytes};
            request.topics = {{topic.toStdString(),
                               {},
                               {{.partition = partition, .fetchOffset = offset, .partitionMaxBytes = fetchBytes}}}};
            m_connection->send(FetchRequest::api, version, must(encode(request, version, true)), 10s);
            std::optional<Frame> frame;
            while (!(frame = must(m_connection->receive(Clock::time_point::max())))) {
            }
            const auto reply = must(decodeReply<FetchRequest>(*frame, version));
            std::string_view log = reply.responses.at(0).partitions.at(0).records.bytes;
            while (const auto batch = StoredBatch::at(log)) {
                log.remove_prefix(batch->bytes.size());
                matches += countIn(recordsOf(*batch));
                offset = batch->nextOffset();
            }
        }
        return matches;
    }

private:
    std::string_view recordsOf(const StoredBatch& batch)
    {
        const std::string_view payload = batch.bytes.substr(61);
        if (batch.header.codec == BatchCodec::None) {
            return payload;
        }
        if (!m_decompressor) {
            m_decompressor = Decompressor::create(batch.header.codec);
        }
        m_decompressor->start(payload);
        size_t size = 0;
        while (const size_t count = must(m_decompressor->read(std::span(m_expanded).subspan(size)))) {
            size += count;
        }
        return {m_expanded.data(), size};
    }

    [[nodiscard]] int countIn(std::string_view records) const
    {
        int matches = 0;
        for (ByteReader reader(records); !reader.rest().empty();) {
            const std::string_view record = reader.take(reader.zigzagVarint());
            matches += memmem(record.data(), record.size(), m_needle.data(), m_needle.size()) ? 1 : 0;
        }
        return matches;
    }

    Waker m_waker;
    std::unique_ptr<kafka::wire::Connection> m_connection;
    std::string m_needle;
    std::unique_ptr<Decompressor> m_decompressor;
    std::vector<char> m_expanded = std::vector<char>(2 << 20);
};

} // namespace

int countByBareFetch(const QString& server, const QString& topic, const std::vector<std::int64_t>& ends,
                     const std::string& needle)
{
    std::atomic<int> nextPartition = 0;
    std::atomic<int> matches = 0;
    std::vector<std::jthread> threads(std::min(QThread::idealThreadCount(), 4));
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            BareLoop loop(server, needle);
            for (int partition = nextPartition++; partition < std::ssize(ends); partition = nextPartition++) {
                matches += loop.count(topic, partition, ends[partition]);
            }
        });
    }
    threads.clear();
    return matches;
}

} // namespace topicscope::bench
