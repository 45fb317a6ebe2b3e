#include "models/net/http.h"

#include "models/base/owned.h"
#include "models/net/curl_stop.h"
#include "models/net/trust.h"

#include <curl/curl.h>

#include <array>
#include <memory>

namespace topicscope {
namespace {

using CurlList = Owned<curl_slist, curl_slist_free_all>;

struct Download {
    HttpReply reply;
    size_t mostBytes = 0;
};

size_t receive(char* data, size_t /*one*/, size_t size, void* target)
{
    auto& [reply, mostBytes] = *static_cast<Download*>(target);
    return reply.body.append(data, size).size() > mostBytes ? 0 : size;
}

/// Collects headers unaltered. curl's own lookup trims values, and Pulsar sends a message's key as a header.
size_t receiveHeader(char* data, size_t /*one*/, size_t size, void* target)
{
    const QByteArray line(data, static_cast<qsizetype>(size));
    if (const qsizetype colon = line.indexOf(':'); colon > 0 && line.endsWith("\r\n")) {
        auto& reply = *static_cast<HttpReply*>(target);
        const QByteArray value = line.chopped(2).mid(colon + (line[colon + 1] == ' ' ? 2 : 1));
        reply.exactHeaders.emplaceBack(line.first(colon), value);
        reply.headers.insert(line.first(colon).toLower(), value);
    }
    return size;
}

/// Lets the dialer clear the way for each new connection, but not for one that curl reuses.
struct Dialling {
    std::function<Result<>()> clearWay;
    Result<> outcome;
};

int beforeConnecting(void* target, curl_socket_t /*socket*/, curlsocktype /*purpose*/)
{
    auto& dialling = *static_cast<Dialling*>(target);
    dialling.outcome = dialling.clearWay();
    return dialling.outcome ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
}

void setCredentials(CURL* curl, const Credentials& credentials, const QByteArray& token)
{
    const Tls& tls = credentials.tls;
    const QByteArray authorities = trustedAuthorities(tls);
    for (auto [option, pem] : {std::pair{CURLOPT_CAINFO_BLOB, authorities},
                               {CURLOPT_SSLCERT_BLOB, tls.certificates},
                               {CURLOPT_SSLKEY_BLOB, tls.key}}) {
        if (curl_blob blob{pem.data(), static_cast<size_t>(pem.size()), CURL_BLOB_COPY}; !pem.isEmpty()) {
            curl_easy_setopt(curl, option, &blob);
        }
    }
    if (!authorities.isEmpty()) {
        curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
    }
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, tls.verifyHost ? 2L : 0L);
    if (!token.isEmpty()) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token.constData());
    } else if (!credentials.user.isEmpty()) {
        curl_easy_setopt(curl, CURLOPT_USERNAME, qUtf8Printable(credentials.user));
        curl_easy_setopt(curl, CURLOPT_PASSWORD, qUtf8Printable(credentials.password));
    }
}

Error errorOf(CURLcode code, const HttpRequest& request, const QString& reason)
{
    const QString server = request.url.authority();
    if (code == CURLE_PEER_FAILED_VERIFICATION) {
        return {ErrorKind::Untrusted, QString("The certificate of %1 is not trusted.").arg(server), reason,
                "Check that the connection's CA signed the certificate, and that the certificate names this host."};
    }
    const ErrorKind kind = code == CURLE_OPERATION_TIMEDOUT ? ErrorKind::TimedOut : ErrorKind::Unreachable;
    return {kind, QString("%1 gave no usable answer.").arg(server),
            code == CURLE_WRITE_ERROR
                ? QString("The reply is larger than the limit of %1 MiB.").arg(request.mostMebibytes)
                : reason};
}

} // namespace

HttpClient::HttpClient() : m_curl(curl_easy_init(), curl_easy_cleanup) {}

Result<HttpReply> HttpClient::send(const HttpRequest& request, const Access& access, const std::stop_token& stop)
{
    Download download{.mostBytes = static_cast<size_t>(request.mostMebibytes) << 20};
    std::array<char, CURL_ERROR_SIZE> reason{};
    const Endpoint named = endpointOf(request.url);
    const SharedTokens& tokens = access.credentials.tokens;
    const auto target = access.dialer->follow(named);
    const auto token = target && tokens ? tokens->token(stop) : Token();
    if (const auto error = firstError(target, token)) {
        return Failure(unsent(*error));
    }
    Dialling dialling{[&] { return access.dialer->clearWay(named, stop); }};
    // The two empty fields mean "whatever host and port the URL has".
    const CurlList route(curl_slist_append(nullptr, qUtf8Printable("::" + target->text())));
    const CurlList contentType(curl_slist_append(nullptr, ("Content-Type: " + request.contentType).constData()));
    CURL* curl = m_curl.get();
    curl_easy_setopt(curl, CURLOPT_URL, request.url.toEncoded().constData());
    if (request.method != "GET") {
        curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.constData());
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.constData());
        curl_easy_setopt(curl, CURLOPT_HTTPHEADER, contentType.get());
    }
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, reason.data());
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &download);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, receiveHeader);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &download.reply);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, checkStop);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &stop);
    curl_easy_setopt(curl, CURLOPT_CONNECT_TO, route.get());
    curl_easy_setopt(curl, CURLOPT_SOCKOPTFUNCTION, beforeConnecting);
    curl_easy_setopt(curl, CURLOPT_SOCKOPTDATA, &dialling);
    setCredentials(curl, access.credentials, token->value);
    const CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &download.reply.status);
    long sentBytes = 0;
    curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &sentBytes);

    // The next request may be for a host that must not see these credentials.
    curl_easy_reset(curl);
    if (!dialling.outcome) {
        return Failure(unsent(dialling.outcome.error()));
    }
    if (tokens && download.reply.status == 401) {
        tokens->noteRefusal();
    }
    if (code != CURLE_OK) {
        Error error = stop.stop_requested() ? cancelled().value() : errorOf(code, request, reason.data());
        error.beforeSending = sentBytes == 0;
        return Failure(error);
    }
    return std::move(download.reply);
}

} // namespace topicscope
