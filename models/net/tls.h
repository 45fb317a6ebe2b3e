#pragma once

#include <QByteArray>

namespace topicscope {

/// Certificates and keys as PEM, in memory only, whatever kind of file they came from.
struct Tls {
    /// The trusted CAs. Empty to trust the system's CAs.
    QByteArray authorities;
    /// Both are empty unless the client has a certificate. The key is not encrypted.
    QByteArray certificates;
    QByteArray key;
    bool verifyHost = true;
};

} // namespace topicscope
