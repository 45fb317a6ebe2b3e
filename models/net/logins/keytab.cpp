#include "models/net/logins/keytab.h"

#include "models/base/clock.h"
#include "models/base/owned.h"

#include <QScopeGuard>
#include <QUuid>

#include <gssapi/gssapi_krb5.h>
#include <krb5.h>

#include <numeric>

namespace topicscope {
namespace {

using KerberosContext = Owned<std::remove_pointer_t<krb5_context>, krb5_free_context>;

Result<KerberosContext> openKerberos()
{
    krb5_context context = nullptr;
    if (krb5_init_context(&context) != 0) {
        return fail(ErrorKind::Authentication, "The Kerberos configuration cannot be read.", {},
                    "Check /etc/krb5.conf, or the file that KRB5_CONFIG names.");
    }
    return KerberosContext(context);
}

} // namespace

Keytab::Keytab(QString path, QString principal)
    : m_path(std::move(path)), m_principal(std::move(principal)),
      m_cacheName("MEMORY:" + QUuid::createUuid().toByteArray(QUuid::Id128))
{
}

Keytab::~Keytab()
{
    krb5_ccache cache = nullptr;
    if (const auto context = openKerberos(); context && krb5_cc_resolve(context->get(), m_cacheName, &cache) == 0) {
        krb5_cc_destroy(context->get(), cache);
    }
}

Result<> Keytab::useOnThisThread()
{
    // First, so that a failed renewal never leaves the thread with the user's own identity.
    OM_uint32 minorStatus = 0;
    gss_krb5_ccache_name(&minorStatus, m_cacheName, nullptr);
    const std::scoped_lock lock(m_mutex);
    return Clock::epochMs() < m_renewAtMs ? Result<>() : renew();
}

Result<> Keytab::renew()
{
    const auto opened = openKerberos();
    if (!opened) {
        return Failure(opened.error());
    }
    krb5_context context = opened->get();
    krb5_principal principal = nullptr;
    krb5_keytab keys = nullptr;
    krb5_ccache cache = nullptr;
    krb5_get_init_creds_opt* options = nullptr;
    krb5_creds ticket{};
    const auto release = qScopeGuard([&] {
        krb5_free_cred_contents(context, &ticket);
        krb5_get_init_creds_opt_free(context, options);
        krb5_free_principal(context, principal);
        std::ignore = cache && krb5_cc_close(context, cache) == 0;
        std::ignore = keys && krb5_kt_close(context, keys) == 0;
    });
    krb5_error_code code = krb5_parse_name(context, qUtf8Printable(m_principal), &principal);
    code = code ? code : krb5_kt_resolve(context, qUtf8Printable("FILE:" + m_path), &keys);
    code = code ? code : krb5_cc_resolve(context, m_cacheName, &cache);
    code = code ? code : krb5_get_init_creds_opt_alloc(context, &options);
    code = code ? code : krb5_get_init_creds_opt_set_out_ccache(context, options, cache);
    code = code ? code : krb5_get_init_creds_keytab(context, &ticket, principal, keys, 0, nullptr, options);
    if (code != 0) {
        const char* message = krb5_get_error_message(context, code);
        const QString reason = message;
        krb5_free_error_message(context, message);
        return fail(ErrorKind::Authentication,
                    QString("No Kerberos ticket could be obtained for %1 with the keytab.").arg(m_principal), reason,
                    "To list the keytab's principals, run: klist -k " + m_path);
    }
    // Renewed at half of its lifetime, so that no login gets a ticket that is about to end.
    m_renewAtMs = std::midpoint(Clock::epochMs(), qint64{static_cast<quint32>(ticket.times.endtime)} * 1000);
    return {};
}

} // namespace topicscope
