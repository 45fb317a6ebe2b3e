#include "models/net/stream.h"

#include "models/base/owned.h"
#include "models/net/handshake.h"
#include "models/net/trust.h"

#include <QDate>
#include <QHostAddress>

#include <netdb.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>

namespace topicscope {
namespace {

constexpr std::chrono::seconds streamStepTimeout{4};

QString opensslReason()
{
    const char* reason = ERR_reason_error_string(ERR_get_error());
    ERR_clear_error();
    return reason;
}

using PemSource = Owned<BIO, BIO_free>;
using PemCertificate = Owned<X509, X509_free>;

PemSource pemSource(const QByteArray& pem)
{
    return PemSource(BIO_new_mem_buf(pem.constData(), static_cast<int>(pem.size())));
}

std::vector<PemCertificate> pemCertificates(const QByteArray& pem)
{
    const PemSource source = pemSource(pem);
    std::vector<PemCertificate> certificates;
    while (PemCertificate next{PEM_read_bio_X509(source.get(), nullptr, nullptr, nullptr)}) {
        certificates.push_back(std::move(next));
    }
    ERR_clear_error();
    return certificates;
}

bool useClientCertificate(SSL_CTX* context, const Tls& tls)
{
    const auto chain = pemCertificates(tls.certificates);
    const Owned<EVP_PKEY, EVP_PKEY_free> key(
        PEM_read_bio_PrivateKey(pemSource(tls.key).get(), nullptr, nullptr, nullptr));
    return !chain.empty() && key && SSL_CTX_use_certificate(context, chain.front().get()) == 1 &&
           SSL_CTX_use_PrivateKey(context, key.get()) == 1 &&
           std::all_of(chain.begin() + 1, chain.end(), [context](const PemCertificate& issuer) {
               return SSL_CTX_add1_chain_cert(context, issuer.get()) == 1;
           });
}

/// Its address marks a context whose connections skip the host name check.
char anyHostName = 0;

} // namespace

Waker::Waker() : m_event(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

Waker::~Waker()
{
    close(m_event);
}

void Waker::wake() const
{
    eventfd_write(m_event, 1);
}

void Waker::wait(int socket, short events, Clock::time_point deadline) const
{
    using std::chrono::milliseconds;
    // With no descriptor left for the event, nothing can wake this wait, so it must end soon by itself.
    const milliseconds longest(m_event < 0 ? 20 : 60'000);
    const auto left = std::clamp(std::chrono::ceil<milliseconds>(deadline - Clock::now()), milliseconds(0), longest);
    std::array watched{pollfd{m_event, POLLIN, 0}, pollfd{socket, events, 0}};
    if (poll(watched.data(), watched.size(), static_cast<int>(left.count())) > 0 && watched[0].revents != 0) {
        eventfd_t count = 0;
        eventfd_read(m_event, &count);
    }
}

Result<TlsContext> makeTlsContext(const Tls& tls)
{
    TlsContext context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    if (!context || (!tls.key.isEmpty() && !useClientCertificate(context.get(), tls))) {
        return fail(ErrorKind::InvalidConfig, "TLS cannot be set up with this certificate and key.", opensslReason());
    }
    const QByteArray authorities = trustedAuthorities(tls);
    if (authorities.isEmpty()) {
        SSL_CTX_set_default_verify_paths(context.get());
    }
    for (const PemCertificate& authority : pemCertificates(authorities)) {
        X509_STORE_add_cert(SSL_CTX_get_cert_store(context.get()), authority.get());
    }
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    SSL_CTX_set_read_ahead(context.get(), 1);
    SSL_CTX_set_app_data(context.get(), tls.verifyHost ? nullptr : &anyHostName);
    return context;
}

Result<std::unique_ptr<Stream>> Stream::open(const Endpoint& named, const SharedDialer& dialer, const TlsContext& tls,
                                             const Waker& waker, const std::stop_token& stop)
{
    const auto target = dialer->resolve(named, stop);
    if (!target) {
        return Failure(target.error());
    }
    std::unique_ptr<Stream> stream(new Stream(named, *target, waker));
    Result<> connected = fail(ErrorKind::UnknownHost, QString("'%1' has no address.").arg(target->endpoint.host));
    for (auto address = target->addresses.begin(); !connected && address != target->addresses.end(); ++address) {
        connected = stream->connect(*address, target->endpoint.port, stop);
    }
    return connected.and_then([&] { return tls ? stream->encrypt(tls, stop) : Result<>(); }).map([&] {
        return std::move(stream);
    });
}

Stream::~Stream()
{
    SSL_free(m_tls);
    if (m_socket >= 0) {
        close(m_socket);
    }
}

Result<> Stream::connect(const QString& address, int port, const std::stop_token& stop)
{
    const auto unreachable = [this](const QString& reason) {
        return fail(ErrorKind::Unreachable, QString("%1 cannot be reached.").arg(m_target.text), reason);
    };
    const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* parsed = nullptr;
    if (const int code = getaddrinfo(qUtf8Printable(address), QByteArray::number(port).constData(), &hints, &parsed)) {
        return unreachable(gai_strerror(code));
    }
    const Owned<addrinfo, freeaddrinfo> peer(parsed);
    if (m_socket >= 0) {
        close(m_socket);
    }
    m_socket = socket(peer->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (m_socket < 0) {
        return unreachable(qt_error_string(errno));
    }
    const int on = 1;
    setsockopt(m_socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    const auto deadline = Clock::now() + streamStepTimeout;
    // Calling connect again reports how the attempt went.
    while (::connect(m_socket, peer->ai_addr, peer->ai_addrlen) != 0 && errno != EISCONN) {
        if (errno != EINPROGRESS && errno != EALREADY && errno != EINTR) {
            return unreachable(qt_error_string(errno));
        }
        if (stop.stop_requested()) {
            return cancelled();
        }
        if (Clock::now() >= deadline) {
            return unreachable("The connection attempt timed out.");
        }
        m_waker.wait(m_socket, POLLOUT, deadline);
    }
    return {};
}

Result<> Stream::encrypt(const TlsContext& tls, const std::stop_token& stop)
{
    const QByteArray host = m_named.host.toUtf8();
    m_tls = SSL_new(tls.get());
    const bool verifyHost = SSL_CTX_get_app_data(tls.get()) != &anyHostName;
    // OpenSSL takes an empty name to mean that any name will do.
    if (!m_tls || SSL_set_fd(m_tls, m_socket) != 1 ||
        (verifyHost && (host.isEmpty() || SSL_set1_host(m_tls, host.constData()) != 1))) {
        return fail(ErrorKind::InvalidConfig, QString("TLS cannot be set up for %1.").arg(m_named.text()),
                    opensslReason());
    }
    if (QHostAddress(m_named.host).isNull()) {
        SSL_set_tlsext_host_name(m_tls, host.constData());
    }
    for (const auto deadline = Clock::now() + streamStepTimeout; Clock::now() < deadline; wait(deadline)) {
        const auto done = stop.stop_requested() ? cancelled() : tlsOutcome(SSL_connect(m_tls));
        if (const long verdict = SSL_get_verify_result(m_tls); verdict != X509_V_OK) {
            const bool wrongName = verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH;
            return fail(wrongName ? ErrorKind::WrongHostName : ErrorKind::Untrusted,
                        QString("The certificate of %1 is not trusted.").arg(m_named.text()),
                        X509_verify_cert_error_string(verdict),
                        "Check that the connection's CA signed the certificate, and that it names this host.");
        }
        if (!done || *done > 0) {
            return done.map([](size_t) {});
        }
    }
    return fail(ErrorKind::TimedOut, QString("%1 did not finish the TLS handshake in time.").arg(m_named.text()));
}

QStringList Stream::steps() const
{
    QStringList passed{m_target.step, QString("TCP: %1 accepts connections.").arg(m_named.text())};
    if (const X509* certificate = m_tls ? SSL_get0_peer_certificate(m_tls) : nullptr) {
        std::array<char, 256> issuer{};
        X509_NAME_get_text_by_NID(X509_get_issuer_name(certificate), NID_commonName, issuer.data(), issuer.size());
        std::tm expiry{};
        ASN1_TIME_to_tm(X509_get0_notAfter(certificate), &expiry);
        passed.append(tlsStep(issuer.data(), QDate(expiry.tm_year + 1900, expiry.tm_mon + 1, expiry.tm_mday),
                              SSL_CTX_get_app_data(SSL_get_SSL_CTX(m_tls)) != &anyHostName));
    }
    return passed;
}

Result<size_t> Stream::read(std::span<char> room)
{
    return m_tls ? tlsOutcome(SSL_read(m_tls, room.data(), static_cast<int>(room.size())))
                 : plainOutcome(recv(m_socket, room.data(), room.size(), 0), POLLIN);
}

Result<size_t> Stream::write(std::string_view bytes)
{
    return m_tls ? tlsOutcome(SSL_write(m_tls, bytes.data(), static_cast<int>(bytes.size())))
                 : plainOutcome(send(m_socket, bytes.data(), bytes.size(), 0), POLLOUT);
}

void Stream::wait(Clock::time_point deadline)
{
    m_waker.wait(m_socket, std::exchange(m_awaited, 0), deadline);
}

Result<size_t> Stream::plainOutcome(ssize_t returned, short awaited)
{
    if (returned > 0) {
        return returned;
    }
    if (returned < 0 && (errno == EAGAIN || errno == EINTR)) {
        m_awaited |= awaited;
        return 0;
    }
    return closed(returned < 0 ? qt_error_string(errno) : QString());
}

Result<size_t> Stream::tlsOutcome(int returned)
{
    if (returned > 0) {
        return returned;
    }
    const int problem = SSL_get_error(m_tls, returned);
    if (problem == SSL_ERROR_WANT_READ || problem == SSL_ERROR_WANT_WRITE) {
        m_awaited |= problem == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
        return 0;
    }
    if (problem == SSL_ERROR_SSL && ERR_GET_REASON(ERR_peek_error()) != SSL_R_UNEXPECTED_EOF_WHILE_READING) {
        return fail(ErrorKind::WrongProtocol, QString("TLS with %1 failed.").arg(m_named.text()), opensslReason());
    }
    return closed(opensslReason());
}

Failure Stream::closed(const QString& detail) const
{
    return fail(ErrorKind::Unreachable, QString("%1 closed the connection.").arg(m_named.text()), detail);
}

} // namespace topicscope
