#include "models/net/trust.h"

#include "models/base/files.h"

#include <QFileInfo>

#include <openssl/x509.h>

namespace topicscope {
namespace {

/// The bundle's libraries look where Debian keeps its CAs, which other distributions keep elsewhere.
QByteArray readHostAuthorities()
{
    if (QFileInfo::exists(X509_get_default_cert_dir())) {
        return {};
    }
    for (const QString& path : QStringList{qEnvironmentVariable("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt",
                                           "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
                                           "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
        if (QFileInfo(path).isFile()) {
            return readFile(path, 16 << 20).value_or(QByteArray());
        }
    }
    return {};
}

} // namespace

QByteArray trustedAuthorities(const Tls& tls)
{
    static const QByteArray ofHost = readHostAuthorities();
    return tls.authorities.isEmpty() ? ofHost : tls.authorities;
}

} // namespace topicscope
