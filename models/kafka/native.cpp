#include "models/kafka/native.h"

#include <QLoggingCategory>

#include <netdb.h>
#include <openssl/crypto.h>

#include <array>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace topicscope::kafka {
namespace {

Q_LOGGING_CATEGORY(clientLog, "topicscope.librdkafka", QtWarningMsg)

/// Disables OpenSSL's clean-up at exit, which would race with pool threads freeing their own OpenSSL state as they end.
[[maybe_unused]] const int opensslKept = OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);

void logLine(const rd_kafka_t* /*client*/, int /*level*/, const char* facility, const char* text)
{
    qCDebug(clientLog, "%s: %s", facility, text);
}

/// Stands in for getaddrinfo. librdkafka goes on verifying the certificate against the name that it asked for.
int resolveAlongRoute(const char* host, const char* port, const addrinfo* hints, addrinfo** found, void* dialer)
{
    // Without a host, the call asks for an earlier result to be freed.
    if (!host) {
        freeaddrinfo(*found);
        return 0;
    }
    const auto target = static_cast<const Dialer*>(dialer)->route({host, QByteArray(port).toInt()});
    if (!target) {
        return EAI_FAIL;
    }
    return getaddrinfo(qUtf8Printable(target->host), QByteArray::number(target->port).constData(), hints, found);
}

} // namespace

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
        {"socket.nagle.disable", "true"},
    };
    all.insert(settings.properties);

    std::array<char, 512> reason{};
    Owned<rd_kafka_conf_t, rd_kafka_conf_destroy> conf(rd_kafka_conf_new());
    rd_kafka_conf_set_log_cb(conf.get(), logLine);
    rd_kafka_conf_set_events(conf.get(), events);
    rd_kafka_conf_set_opaque(conf.get(), const_cast<Dialer*>(settings.dialer.get()));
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
    Client client(rd_kafka_new(type, conf.get(), reason.data(), reason.size()), {settings.dialer});
    if (!client) {
        return fail(ErrorKind::InvalidConfig, "The Kafka client refused these settings.", reason.data());
    }
    // The client owns the configuration now.
    std::ignore = conf.release();
    return client;
}

} // namespace topicscope::kafka
