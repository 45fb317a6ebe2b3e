#include "models/kafka/wire/connection.h"

#include "models/base/format.h"
#include "models/kafka/errors.h"

namespace topicscope::kafka::wire {
namespace {

constexpr std::chrono::seconds negotiationPatience{4};
/// Bounds a reply that trickles in, and so is never silent for long.
constexpr std::chrono::minutes longestReply{5};

} // namespace

Connection::Connection(std::unique_ptr<Stream> stream, Endpoint endpoint)
    : m_stream(std::move(stream)), m_endpoint(std::move(endpoint))
{
}

Result<> Connection::negotiate(const std::stop_token& stop)
{
    const Api& api = ApiVersionsRequest::api;
    ApiVersionsRequest request{"topicscope", TOPICSCOPE_VERSION};
    int version = api.highest;
    const auto ask = [&] {
        return exchange(api, version, *encode(request, version, version >= api.flexibleFrom), negotiationPatience,
                        stop);
    };
    auto frame = ask();
    // The error code comes first in every version.
    if (frame && ByteReader(frame->body).bigEndian<std::int16_t>() != 0) {
        version = api.lowest;
        frame = ask();
    }
    return frame.and_then([&](const Frame& whole) { return decodeReply<ApiVersionsRequest>(whole, version); })
        .and_then([this](const ApiVersionsResponse& response) {
            for (const auto& range : response.apiKeys) {
                m_versions[range.apiKey] = range;
            }
            return checkCode(response.errorCode);
        });
}

Result<int> Connection::version(const Api& api) const
{
    const auto offered = m_versions.find(api.key);
    if (offered == m_versions.end()) {
        return fail(ErrorKind::Unsupported,
                    QString("%1 does not support the %2 request.").arg(m_endpoint.text(), api.name));
    }
    const auto [key, lowest, highest] = offered->second;
    if (highest < api.lowest || lowest > api.highest) {
        return fail(
            ErrorKind::Unsupported,
            QString("%1 supports versions %2 to %3 of the %4 request, but Topicscope needs a version from %5 to %6.")
                .arg(m_endpoint.text(), QString::number(lowest), QString::number(highest), api.name,
                     QString::number(api.lowest), QString::number(api.highest)));
    }
    return std::min<int>(highest, api.highest);
}

void Connection::send(const Api& api, int version, std::string_view body, Clock::duration patience)
{
    const bool flexible = version >= api.flexibleFrom;
    m_lastCorrelationId = m_lastCorrelationId % std::numeric_limits<std::int32_t>::max() + 1;
    // The client id keeps the old encoding even in a flexible header.
    std::string clientId = "topicscope";
    const size_t headerSize = 10 + clientId.size() + (flexible ? 1 : 0);
    Encoder header(0, false);
    header.writeInteger(static_cast<std::int32_t>(headerSize + body.size()));
    header.writeInteger(api.key);
    header.writeInteger(static_cast<std::int16_t>(version));
    header.writeInteger(m_lastCorrelationId);
    header.write(clientId);
    m_unsent.append(*header.finish()).append(flexible ? 1 : 0, '\0').append(body);
    if (m_awaited.empty()) {
        expectSilenceUntil(Clock::now());
    }
    // A reply to ApiVersions never has tags in its header, so that a client of any version can read it.
    m_awaited.push_back({m_lastCorrelationId, flexible && api.key != ApiVersionsRequest::api.key, patience});
}

Result<std::optional<Frame>> Connection::receive(Clock::time_point wakeAt)
{
    const auto whole = flush().and_then([this] { return fill(); });
    if (!whole) {
        return Failure(whole.error());
    }
    if (*whole) {
        return finishReply();
    }
    if (!m_awaited.empty()) {
        const auto deadline = m_silentSince + m_awaited.front().patience;
        if (Clock::now() >= deadline || (m_reply && Clock::now() > m_replyBegan + longestReply)) {
            return fail(ErrorKind::TimedOut, "The cluster did not answer in time.",
                        QString("No reply came from %1.").arg(m_endpoint.text()));
        }
        wakeAt = std::min(wakeAt, deadline);
    }
    m_stream->wait(wakeAt);
    return std::nullopt;
}

Result<Frame> Connection::exchange(const Api& api, int version, std::string_view body, Clock::duration patience,
                                   const std::stop_token& stop)
{
    send(api, version, body, patience);
    while (!stop.stop_requested()) {
        auto frame = receive(Clock::time_point::max());
        if (!frame) {
            return Failure(frame.error());
        }
        if (*frame) {
            return std::move(**frame);
        }
    }
    return cancelled();
}

Result<> Connection::flush()
{
    while (!m_unsent.empty()) {
        const auto written = m_stream->write(m_unsent);
        if (!written || *written == 0) {
            return written.map([](size_t) {});
        }
        m_unsent.erase(0, *written);
    }
    return {};
}

Result<bool> Connection::fill()
{
    while (!m_reply || m_filled < m_replySize) {
        const std::span<char> target = m_reply ? std::span(m_reply.get(), m_replySize) : std::span<char>(m_prefix);
        const auto count = m_stream->read(target.subspan(m_filled));
        if (!count || *count == 0) {
            return count.map([](size_t) { return false; });
        }
        m_filled += *count;
        expectSilenceUntil(Clock::now());
        if (const auto begun = !m_reply && m_filled == m_prefix.size() ? beginReply() : Result<>(); !begun) {
            return Failure(begun.error());
        }
    }
    return true;
}

Result<> Connection::beginReply()
{
    ByteReader prefix({m_prefix.data(), m_prefix.size()});
    const std::int64_t size = std::int64_t{prefix.bigEndian<std::int32_t>()} - 4;
    if (m_awaited.empty() || prefix.bigEndian<std::int32_t>() != m_awaited.front().correlationId || size < 0) {
        return fail(ErrorKind::WrongProtocol,
                    QString("%1 sent data that is not a reply to the request.").arg(m_endpoint.text()));
    }
    if (std::cmp_greater(size, m_mostBytes)) {
        return fail(ErrorKind::WrongProtocol,
                    QString("%1 announced a reply of %2 bytes, above the limit of %3 MiB.")
                        .arg(m_endpoint.text(), format::count(size), QString::number(m_mostBytes >> 20)));
    }
    m_replySize = size;
    // Left uninitialised, so that the system supplies pages only as bytes arrive.
    m_reply = std::make_unique_for_overwrite<char[]>(m_replySize);
    m_replyBegan = Clock::now();
    m_filled = 0;
    return {};
}

Result<Frame> Connection::finishReply()
{
    Decoder header({m_reply.get(), m_replySize}, 0, m_awaited.front().taggedHeader);
    header.skipTags();
    m_awaited.pop_front();
    m_filled = 0;
    if (header.failed()) {
        return malformed("reply header");
    }
    return Frame{std::exchange(m_reply, nullptr), header.rest()};
}

} // namespace topicscope::kafka::wire
