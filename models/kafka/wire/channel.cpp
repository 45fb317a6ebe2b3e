#include "models/kafka/wire/channel.h"

#include <csignal>

namespace topicscope::kafka::wire {

using namespace std::chrono_literals;

namespace {

constexpr size_t mostCallsInFlight = 64;
constexpr std::chrono::milliseconds longestThrottle = 5min;
constexpr auto pauseAfterFailure = 100ms;
/// Longer, because repeated logins with a wrong password can lock an account.
constexpr auto pauseAfterRefusedLogin = 5s;

} // namespace

Channel::Channel(Endpoint endpoint, std::shared_ptr<Connector> connector)
    : m_endpoint(std::move(endpoint)), m_connector(std::move(connector)),
      m_thread([this](const std::stop_token& stop) { run(stop); })
{
}

Channel::~Channel() = default;

Result<int> Channel::version(const Api& api, const std::stop_token& stop)
{
    const auto inbox = std::make_shared<Inbox<Result<int>>>();
    postVersion(api, [inbox](Result<int> version) { inbox->push(std::move(version)); });
    return inbox->pop(Clock::time_point::max(), stop).value_or(Failure(unsent(cancelled().value())));
}

void Channel::postVersion(const Api& api, std::function<void(Result<int>)> done)
{
    const auto call = std::make_shared<Call>();
    call->api = api;
    call->complete = [done = std::move(done)](const Result<Frame>& frame, int version) {
        done(frame.map([version](const Frame&) { return version; }));
        return 0ms;
    };
    enqueue(call);
}

QStringList Channel::steps() const
{
    const std::scoped_lock lock(m_mutex);
    return m_steps;
}

void Channel::enqueue(std::shared_ptr<Call> call)
{
    const std::scoped_lock lock(m_mutex);
    m_queued.push_back(std::move(call));
    m_waker.wake();
}

bool Channel::hasQueued()
{
    const std::scoped_lock lock(m_mutex);
    return !m_queued.empty();
}

std::shared_ptr<Call> Channel::takeQueued()
{
    const std::scoped_lock lock(m_mutex);
    while (!m_queued.empty()) {
        auto call = std::move(m_queued.front());
        m_queued.pop_front();
        if (!call->claimed.exchange(true)) {
            return call;
        }
    }
    return nullptr;
}

void Channel::run(const std::stop_token& stop)
{
    sigset_t brokenPipe;
    sigemptyset(&brokenPipe);
    sigaddset(&brokenPipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &brokenPipe, nullptr);
    const std::stop_callback wake(stop, [this] { m_waker.wake(); });
    const Error closed{ErrorKind::Unreachable, QString("The connection to %1 was closed.").arg(m_endpoint.text())};
    while (!stop.stop_requested()) {
        if (m_sent.empty() && Clock::epochMs() - m_lastUsedMs > topicscope::limits::idleConnectionMs) {
            m_connection.reset();
        }
        m_connected = m_connection != nullptr;
        if (m_connection) {
            if (const auto served = serve(stop); !served) {
                m_connection.reset();
                // Brokers close idle connections, which says nothing about their health.
                m_failing = !m_sent.empty();
                if (served.error().kind == ErrorKind::TimedOut) {
                    failQueued(served.error());
                }
                failSent(served.error());
            }
        } else if (!hasQueued()) {
            m_waker.wait(-1, 0, Clock::time_point::max());
        } else if (const auto connected = connect(stop); !connected) {
            m_failing = true;
            failQueued(stop.stop_requested() ? closed : connected.error());
        }
    }
    failSent(closed);
    failQueued(closed);
}

Result<> Channel::connect(const std::stop_token& stop)
{
    if (Clock::now() < m_reconnectAt) {
        return Failure(m_connectError);
    }
    auto opened = m_connector->open(m_endpoint, m_waker, stop);
    const auto loginDue = opened ? m_connector->logIn(**opened, stop) : Failure(opened.error());
    if (!loginDue) {
        m_connectError = loginDue.error();
        // A broker's name may be missing from DNS while the broker restarts.
        m_connectError.temporary |= m_connectError.kind == ErrorKind::UnknownHost;
        const bool refused = m_connectError.kind == ErrorKind::Authentication;
        m_reconnectAt = Clock::now() + (refused ? pauseAfterRefusedLogin : pauseAfterFailure);
        return Failure(m_connectError);
    }
    m_connection = std::move(*opened);
    m_loginDue = *loginDue;
    m_lastUsedMs = Clock::epochMs();
    const std::scoped_lock lock(m_mutex);
    m_steps = m_connection->steps();
    return {};
}

Result<> Channel::serve(const std::stop_token& stop)
{
    const bool throttled = Clock::now() < m_throttledUntil;
    if (!throttled && Clock::now() >= m_loginDue && m_sent.empty() && hasQueued()) {
        const auto loginDue = m_connector->logIn(*m_connection, stop);
        if (!loginDue) {
            return Failure(loginDue.error());
        }
        m_loginDue = *loginDue;
    }
    // Once a login is due, new requests wait until the earlier ones are answered and the login is done.
    while (!throttled && m_sent.size() < mostCallsInFlight && (m_sent.empty() || Clock::now() < m_loginDue)) {
        const auto call = takeQueued();
        if (!call) {
            break;
        }
        send(call);
    }
    auto frame = m_connection->receive(throttled ? m_throttledUntil : Clock::time_point::max());
    if (!frame) {
        return Failure(frame.error());
    }
    if (*frame) {
        m_failing = false;
        m_lastUsedMs = Clock::epochMs();
        const Sent sent = std::move(m_sent.front());
        m_sent.pop_front();
        const auto throttle = std::clamp(sent.call->complete(std::move(**frame), sent.version), 0ms, longestThrottle);
        m_throttledUntil = Clock::now() + throttle;
        m_connection->expectSilenceUntil(m_throttledUntil);
    }
    return {};
}

void Channel::send(const std::shared_ptr<Call>& call)
{
    const auto version = m_connection->version(call->api);
    if (version && !call->encode) {
        call->complete(Frame(), *version);
        return;
    }
    const auto body = version.and_then(call->encode);
    if (!body) {
        call->complete(Failure(unsent(body.error())), 0);
        return;
    }
    m_connection->send(call->api, *version, *body, call->patience);
    m_sent.push_back({call, *version});
}

void Channel::failSent(const Error& error)
{
    Error inDoubt = error;
    inDoubt.inconclusive = true;
    for (const Sent& sent : std::exchange(m_sent, {})) {
        sent.call->complete(Failure(inDoubt), 0);
    }
}

void Channel::failQueued(const Error& error)
{
    while (const auto call = takeQueued()) {
        call->complete(Failure(unsent(error)), 0);
    }
}

} // namespace topicscope::kafka::wire
