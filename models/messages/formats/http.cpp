#include "models/messages/formats/http.h"

#include <curl/curl.h>

#include <array>
#include <memory>

namespace topicscope {
namespace {

constexpr size_t mostReplyBytes = 16 << 20;
constexpr long timeoutSeconds = 10;

size_t receive(char* data, size_t /*one*/, size_t size, void* body)
{
    return static_cast<std::string*>(body)->append(data, size).size() > mostReplyBytes ? 0 : size;
}

int checkStop(void* stop, curl_off_t /*total*/, curl_off_t /*received*/, curl_off_t /*toSend*/, curl_off_t /*sent*/)
{
    return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

void setAccess(CURL* curl, const HttpAccess& access)
{
    const Tls& tls = access.tls;
    for (auto [option, pem] : {std::pair{CURLOPT_CAINFO_BLOB, tls.authorities},
                               {CURLOPT_SSLCERT_BLOB, tls.certificates},
                               {CURLOPT_SSLKEY_BLOB, tls.key}}) {
        if (curl_blob blob{pem.data(), static_cast<size_t>(pem.size()), CURL_BLOB_COPY}; !pem.isEmpty()) {
            curl_easy_setopt(curl, option, &blob);
        }
    }
    if (!tls.authorities.isEmpty()) {
        curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
    }
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, tls.verifyHost ? 2L : 0L);
    if (!access.bearerToken.isEmpty()) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, access.bearerToken.constData());
    } else if (!access.user.isEmpty()) {
        curl_easy_setopt(curl, CURLOPT_USERNAME, access.user.constData());
        curl_easy_setopt(curl, CURLOPT_PASSWORD, access.password.constData());
    }
}

} // namespace

Result<HttpReply> httpGet(const QUrl& url, const HttpAccess& access, const std::stop_token& stop)
{
    HttpReply reply;
    std::array<char, CURL_ERROR_SIZE> reason{};
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> request(curl_easy_init(), curl_easy_cleanup);
    CURL* curl = request.get();
    curl_easy_setopt(curl, CURLOPT_URL, url.toEncoded().constData());
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, timeoutSeconds);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, reason.data());
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, checkStop);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &stop);
    setAccess(curl, access);
    if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
        return stop.stop_requested()
                   ? cancelled()
                   : fail(ErrorKind::Unreachable, QString("%1 gave no usable answer.").arg(url.authority()),
                          code == CURLE_WRITE_ERROR ? "The reply is larger than the limit of 16 MiB." : reason.data());
    }
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    return reply;
}

} // namespace topicscope
