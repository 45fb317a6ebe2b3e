#pragma once

#include "models/net/credentials.h"

#include <QUrl>

class QWebSocket;

namespace topicscope {

/// Starts opening a ws or wss URL along the dialer's route, with the credentials. The socket's signals report the
/// outcome. Blocks while it renews a token.
Result<> openWebSocket(QWebSocket& socket, const QUrl& url, const Access& access, const std::stop_token& stop);

} // namespace topicscope
