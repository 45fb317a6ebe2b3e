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

} // namespace

Result<HttpReply> httpGet(const QUrl& url, const std::stop_token& stop)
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
