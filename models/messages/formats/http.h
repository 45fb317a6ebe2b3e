#pragma once

#include "models/cluster/error.h"
#include "models/cluster/tls.h"

#include <QUrl>

#include <stop_token>
#include <string>

namespace topicscope {

struct HttpReply {
    long status = 0;
    std::string body;
};

struct HttpAccess {
    Tls tls;
    QByteArray user;
    QByteArray password;
    /// Used in place of the two.
    QByteArray bearerToken;
};

/// Blocks. Asks that address alone: no proxy, and no redirect is followed.
Result<HttpReply> httpGet(const QUrl& url, const HttpAccess& access, const std::stop_token& stop);

} // namespace topicscope
