#pragma once

#include "models/cluster/error.h"

#include <QUrl>

#include <stop_token>
#include <string>

namespace topicscope {

struct HttpReply {
    long status = 0;
    std::string body;
};

/// Blocks. Asks that address alone: no proxy, and no redirect is followed.
Result<HttpReply> httpGet(const QUrl& url, const std::stop_token& stop);

} // namespace topicscope
