#include "models/base/task.h"
#include "models/kafka/wire/sasl.h"
#include "models/net/logins/keytab.h"

#include <sasl/sasl.h>

#include <array>

namespace topicscope::kafka::wire {
namespace {

int actAsOurselves(void* /*context*/, int /*id*/, const char** identity, unsigned* length)
{
    *identity = "";
    if (length) {
        *length = 0;
    }
    return SASL_OK;
}

int keepOutOfSyslog(void* /*context*/, int /*level*/, const char* /*message*/)
{
    return SASL_OK;
}

/// Cyrus declares every callback with one type, whatever its arguments.
template <class Function>
sasl_callback_t cyrusCallback(unsigned long id, Function* function)
{
    return {id, reinterpret_cast<int (*)()>(reinterpret_cast<void (*)()>(function)), nullptr};
}

/// One GSSAPI login through Cyrus SASL. A step may wait for the KDC.
class CyrusLogin {
public:
    CyrusLogin(const QString& service, const QString& host)
    {
        static const std::array callbacks{cyrusCallback(SASL_CB_USER, actAsOurselves),
                                          cyrusCallback(SASL_CB_LOG, keepOutOfSyslog),
                                          sasl_callback_t{SASL_CB_LIST_END}};
        static const int initialised = sasl_client_init(nullptr);
        m_status = initialised == SASL_OK ? sasl_client_new(qUtf8Printable(service), qUtf8Printable(host), nullptr,
                                                            nullptr, callbacks.data(), 0, &m_session)
                                          : initialised;
    }
    CyrusLogin(const CyrusLogin&) = delete;
    CyrusLogin& operator=(const CyrusLogin&) = delete;
    ~CyrusLogin() { sasl_dispose(&m_session); }

    Result<std::optional<std::string>> step(const std::string& challenge)
    {
        const char* output = nullptr;
        unsigned size = 0;
        const bool first = !std::exchange(m_started, true);
        if (!first && m_status == SASL_OK) {
            return std::nullopt;
        }
        if (m_session) {
            m_status = first ? sasl_client_start(m_session, "GSSAPI", nullptr, &output, &size, nullptr)
                             : sasl_client_step(m_session, challenge.data(), challenge.size(), nullptr, &output, &size);
        }
        if (m_status != SASL_OK && m_status != SASL_CONTINUE) {
            return fail(ErrorKind::Authentication, "The Kerberos login failed.",
                        m_session ? sasl_errdetail(m_session) : sasl_errstring(m_status, nullptr, nullptr),
                        "If the ticket has expired, run kinit.");
        }
        return output ? std::string(output, size) : std::string();
    }

private:
    sasl_conn_t* m_session = nullptr;
    int m_status = SASL_OK;
    bool m_started = false;
};

class Kerberos : public SaslMechanism {
public:
    Kerberos(const QString& service, const QString& host, std::shared_ptr<Keytab> keytab)
        : m_login(std::make_shared<CyrusLogin>(service, host)), m_keytab(std::move(keytab))
    {
    }

    Result<std::optional<std::string>> step(const std::string& challenge, const std::stop_token& stop) override
    {
        const auto result = std::make_shared<Result<std::optional<std::string>>>();
        // Kerberos cannot be interrupted while it waits for the KDC.
        const auto call = [login = m_login, keytab = m_keytab, challenge, result] {
            *result =
                (keytab ? keytab->useOnThisThread() : Result<>()).and_then([&] { return login->step(challenge); });
        };
        if (!awaitOrAbandon(call, stop)) {
            return cancelled();
        }
        return std::move(*result);
    }

private:
    std::shared_ptr<CyrusLogin> m_login;
    std::shared_ptr<Keytab> m_keytab;
};

} // namespace

std::unique_ptr<SaslMechanism> kerberosMechanism(const Credentials& credentials, const QString& host)
{
    const QString& service = credentials.kerberosService;
    return std::make_unique<Kerberos>(service.isEmpty() ? "kafka" : service, host, credentials.keytab);
}

} // namespace topicscope::kafka::wire
