#pragma once

#include "models/base/error.h"

#include <mutex>

namespace topicscope {

/// Keeps a Kerberos ticket from a keytab in memory, apart from the user's own tickets and from those of other
/// connections. Thread-safe.
class Keytab {
public:
    Keytab(QString path, QString principal);
    Keytab(const Keytab&) = delete;
    Keytab& operator=(const Keytab&) = delete;
    ~Keytab();

    [[nodiscard]] const QString& path() const { return m_path; }
    [[nodiscard]] const QString& principal() const { return m_principal; }

    /// Gets a new ticket if one is due, and makes the calling thread's later logins use this keytab's ticket. Blocks,
    /// and cannot be interrupted.
    Result<> useOnThisThread();

private:
    Result<> renew();

    const QString m_path;
    const QString m_principal;
    const QByteArray m_cacheName;
    std::mutex m_mutex;
    qint64 m_renewAtMs = 0;
};

} // namespace topicscope
