#pragma once

#include "models/base/error.h"
#include "models/net/credentials.h"

#include <QMap>
#include <QUrl>

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>

namespace topicscope {

struct HttpRequest {
    QUrl url;
    QByteArray method = "GET";
    QByteArray body;
    std::chrono::milliseconds timeout{10'000};
    int mostMebibytes = 16;
    QByteArray contentType = "application/json";
};

struct HttpReply {
    long status = 0;
    std::string body;
    /// Keyed by header name, in lower case.
    QMap<QByteArray, QByteArray> headers;
    /// Each name and value as it came, in its own letter case.
    QList<std::pair<QByteArray, QByteArray>> exactHeaders;
};

/// Keeps its connections open from one request to the next. For one thread at a time.
class HttpClient {
public:
    HttpClient();

    /// Blocks. Follows the dialer's route. Proxies in the environment are ignored, and no redirect is followed.
    Result<HttpReply> send(const HttpRequest& request, const Access& access, const std::stop_token& stop);

private:
    std::unique_ptr<void, void (*)(void*)> m_curl;
};

inline Result<HttpReply> httpGet(const QUrl& url, const Access& access, const std::stop_token& stop)
{
    return HttpClient().send({url}, access, stop);
}

} // namespace topicscope
