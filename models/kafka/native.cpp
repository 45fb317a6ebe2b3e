#include "models/kafka/native.h"

#include "models/net/logins/keytab.h"

#include <QLoggingCategory>

#include <netdb.h>
#include <openssl/crypto.h>

#include <array>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace topicscope::kafka {

struct ClientContext {
    Access access;
    /// Destroying the client waits for its callbacks.
    std::stop_source closing;
};

namespace {

Q_LOGGING_CATEGORY(clientLog, "topicscope.librdkafka", QtWarningMsg)

/// Disables OpenSSL's clean-up at exit, which would race with pool threads freeing their own OpenSSL state as they end.
[[maybe_unused]] const int opensslKept = OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);

void logLine(const rd_kafka_t* /*client*/, int /*level*/, const char* facility, const char* text)
{
    qCDebug(clientLog, "%s: %s", facility, text);
}

/// Stands in for getaddrinfo. librdkafka goes on verifying the certificate against the name that it asked for.
int resolveAlongRoute(const char* host, const char* port, const addrinfo* hints, addrinfo** found, void* context)
{
    // Without a host, the call asks for an earlier result to be freed.
    if (!host) {
        freeaddrinfo(*found);
        return 0;
    }
    const Access& access = static_cast<const ClientContext*>(context)->access;
    // This is the one call that librdkafka makes on a broker's thread before each connection and its login.
    if (access.credentials.keytab && !access.credentials.keytab->useOnThisThread()) {
        return EAI_FAIL;
    }
    const auto target = access.dialer->follow({host, QByteArray(port).toInt()});
    if (!target) {
        return EAI_FAIL;
    }
    return getaddrinfo(qUtf8Printable(target->host), QByteArray::number(target->port).constData(), hints, found);
}

/// librdkafka calls this at first, and again before each token expires.
void supplyToken(rd_kafka_t* client, const char* /*config*/, void* opaque)
{
    const auto& context = *static_cast<const ClientContext*>(opaque);
    const Credentials& credentials = context.access.credentials;
    const auto token = credentials.tokens->token(context.closing.get_token());
    if (!token) {
        rd_kafka_oauthbearer_set_token_failure(client, qUtf8Printable(token.error().oneLine()));
        return;
    }
    QByteArrayList owned;
    std::vector<const char*> extensions;
    for (const QString& extension : credentials.saslExtensions.split(',', Qt::SkipEmptyParts)) {
        for (const QString& part : {extension.section('=', 0, 0), extension.section('=', 1)}) {
            extensions.push_back(owned.emplaceBack(part.trimmed().toUtf8()).constData());
        }
    }
    std::array<char, 256> reason{};
    if (rd_kafka_oauthbearer_set_token(client, token->value.constData(), token->expiresAtMs, "topicscope",
                                       extensions.data(), extensions.size(), reason.data(), reason.size())) {
        rd_kafka_oauthbearer_set_token_failure(client, reason.data());
    }
}

} // namespace

void ClientDeleter::operator()(rd_kafka_t* client) const
{
    if (context) {
        context->closing.request_stop();
    }
    rd_kafka_destroy(client);
}

Result<Client> createClient(rd_kafka_type_t type, const ClientSettings& settings, int events)
{
    Properties all{
        {"client.id", "topicscope"},
        // Browsing must change nothing. Topic auto-creation is on by default for producers, and admin clients are
        // producers.
        {"allow.auto.create.topics", "false"},
        {"enable.metrics.push", "false"},
        // librdkafka waits half this time between the bootstrap connection and the first broker connection.
        {"reconnect.backoff.ms", "20"},
        {"reconnect.backoff.max.ms", "2000"},
        {"socket.connection.setup.timeout.ms", "10000"},
        {"connections.max.idle.ms", QString::number(limits::idleConnectionMs)},
        {"socket.nagle.disable", "true"},
    };
    all.insert(settings.properties);

    std::array<char, 512> reason{};
    Owned<rd_kafka_conf_t, rd_kafka_conf_destroy> conf(rd_kafka_conf_new());
    rd_kafka_conf_set_log_cb(conf.get(), logLine);
    rd_kafka_conf_set_events(conf.get(), events);
    const auto context = std::make_shared<ClientContext>(settings.access);
    rd_kafka_conf_set_opaque(conf.get(), context.get());
    const bool usesTokens = settings.access.credentials.tokens != nullptr;
    if (usesTokens) {
        rd_kafka_conf_set_oauthbearer_token_refresh_cb(conf.get(), supplyToken);
        rd_kafka_conf_enable_sasl_queue(conf.get(), 1);
    }
    rd_kafka_conf_set_resolve_cb(conf.get(), resolveAlongRoute);
    for (const auto& [key, value] : all.asKeyValueRange()) {
        if (rd_kafka_conf_set(conf.get(), qUtf8Printable(key), qUtf8Printable(value), reason.data(), reason.size()) !=
            RD_KAFKA_CONF_OK) {
            return fail(ErrorKind::InvalidConfig, QString("The client setting '%1' is not valid.").arg(key),
                        reason.data());
        }
    }
#ifdef __SANITIZE_ADDRESS__
    // librdkafka can leak a queue that it makes here, if the client is destroyed with a request unanswered. A
    // suppression could not tell that queue from ours.
    const __lsan::ScopedDisabler ignoreLeaksOfTheClientItself;
#endif
    Client client(rd_kafka_new(type, conf.get(), reason.data(), reason.size()), {context});
    if (!client) {
        return fail(ErrorKind::InvalidConfig, "The Kafka client refused these settings.", reason.data());
    }
    // The client owns the configuration now.
    std::ignore = conf.release();
    // On a thread of librdkafka's own, so that tokens are renewed even while nobody polls the client.
    if (const Owned<rd_kafka_error_t, rd_kafka_error_destroy> error{
            usesTokens ? rd_kafka_sasl_background_callbacks_enable(client.get()) : nullptr}) {
        return fail(ErrorKind::Other, "The Kafka client cannot renew tokens.", rd_kafka_error_string(error.get()));
    }
    return client;
}

} // namespace topicscope::kafka
