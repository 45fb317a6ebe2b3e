#include "models/kafka/kafka_connector.h"

#include "models/kafka/kafka_cluster.h"
#include "models/kafka/login.h"
#include "models/kafka/port_probe.h"

#include <QSslSocket>

#include <future>

namespace topicscope::kafka {
namespace {

using namespace std::chrono_literals;

/// Probes the endpoints in parallel, so that all dead servers together cost one timeout.
std::vector<Probe> probeAll(const std::vector<Endpoint>& endpoints, const Handshake& handshake,
                            const QStringList& known = {})
{
    // Qt sets TLS up on its first use, which several threads should not do at once.
    std::ignore = handshake.tls && QSslSocket::supportsSsl();
    std::vector<std::future<Probe>> running;
    running.reserve(endpoints.size());
    for (const Endpoint& endpoint : endpoints) {
        running.push_back(std::async(std::launch::async, [&] {
            return known.contains(endpoint.text()) ? Probe() : probe(endpoint, handshake);
        }));
    }
    std::vector<Probe> results;
    results.reserve(endpoints.size());
    for (auto& each : running) {
        results.push_back(each.get());
    }
    return results;
}

Error advertisedUnreachable(const Broker& broker, const QString& bootstrap, const Error& cause)
{
    return {ErrorKind::AdvertisedUnreachable,
            QString("%1 answers, but broker %2 advertises %3, which cannot be reached from here.")
                .arg(bootstrap, QString::number(broker.id), broker.address()),
            cause.summary,
            "Clients must use the address that a broker advertises. Unless the broker has just stopped, correct its "
            "advertised.listeners, or connect from a network where that address works."};
}

class Attempt {
public:
    Attempt(const Settings& settings, Handshake handshake, const StepListener& passed)
        : m_settings(settings), m_handshake(std::move(handshake)), m_passed(passed)
    {
    }

    Result<Contact> connect(const std::vector<Endpoint>& endpoints, ClientSettings client, const Access& access)
    {
        const auto servers = findServers(endpoints);
        if (!servers) {
            return Failure(servers.error());
        }
        client.properties.insert("bootstrap.servers", m_first.text());
        if (usesSasl(m_settings)) {
            if (const auto loggedIn = tryLogin(client, 15s); !loggedIn) {
                return Failure(loggedIn.error());
            }
            m_passed("Authentication: " + settingOf(m_settings, "sasl.mechanism") + " was accepted.");
        }
        ClientSettings forAll = client;
        forAll.properties.insert("bootstrap.servers", *servers);
        const auto wire = startWire(*servers, access);
        const auto cluster = createCluster(forAll, wire);

        auto metadata = cluster->metadata(Cluster::Detail::None, m_handshake.stop);
        auto warnings = (metadata ? metadata->brokers : tryLogin(client, 2s)).and_then([&](const auto& brokers) {
            return checkAdvertised(brokers);
        });
        if (!warnings) {
            return Failure(warnings.error());
        }
        if (!metadata && !m_handshake.stop.stop_requested()) {
            metadata = cluster->metadata(Cluster::Detail::None, m_handshake.stop);
        }
        if (!metadata) {
            metadata.error().summary = QString("%1 is a Kafka port, but gave no metadata.").arg(m_first.text());
            metadata.error().advice = "It may be a controller's port.";
            return Failure(metadata.error());
        }
        if (!wire) {
            warnings->push_back(wire.error());
        }
        return Contact{cluster, std::move(*metadata), std::move(*warnings)};
    }

private:
    /// Fails only if the wire client will never work here. A broker that is merely silent may answer later.
    [[nodiscard]] Result<wire::SharedWire> startWire(const QString& servers, const Access& access) const
    {
        auto client =
            std::make_shared<wire::Client>(parseEndpoints(servers).value_or(std::vector{m_first}),
                                           std::make_shared<wire::Connector>(access, m_handshake.tls.has_value()));
        const auto usable = client->check(m_handshake.stop);
        if (usable || usable.error().isSilence()) {
            return client;
        }
        return fail(
            ErrorKind::Unsupported,
            "Groups cannot be shown, and reads are slower: Topicscope's own Kafka client cannot be used here. " +
                usable.error().summary,
            usable.error().detail, usable.error().advice);
    }

    /// Returns the bootstrap list. Servers that are down stay on it, after those that answered, since later they may be
    /// the only servers up.
    Result<QString> findServers(const std::vector<Endpoint>& endpoints)
    {
        const auto probes = probeAll(endpoints, m_handshake);
        QStringList down;
        for (size_t i = 0; i < probes.size(); ++i) {
            if (probes[i].result) {
                m_answering.append(endpoints[i].text());
            } else if (probes[i].result.error().kind == ErrorKind::Refused) {
                down.append(endpoints[i].text());
            }
        }
        // Report the probe that got furthest, which is the most informative.
        const auto best = std::ranges::max_element(
            probes, {}, [](const Probe& each) { return std::pair(each.result.has_value(), each.passed.size()); });
        m_first = endpoints[best - probes.begin()];
        std::ranges::for_each(best->passed, m_passed);
        return best->result.map([&] { return (m_answering + down).join(','); });
    }

    Result<std::vector<Broker>> tryLogin(const ClientSettings& client, std::chrono::seconds timeout)
    {
        auto brokers = logIn(client, timeout, m_handshake.stop);
        if (m_handshake.stop.stop_requested()) {
            return cancelled();
        }
        if (brokers && !brokers->empty()) {
            return brokers;
        }
        if (const auto fits = checkOffer(m_settings, m_first.text(), offeredMechanisms(m_first, m_handshake)); !fits) {
            return Failure(fits.error());
        }
        return brokers && usesSasl(m_settings) ? fail(ErrorKind::TimedOut, "The login got no answer in time.")
                                               : brokers;
    }

    /// Fails if no broker can be reached. Otherwise returns a warning for each unreachable broker.
    Result<std::vector<Error>> checkAdvertised(const std::vector<Broker>& brokers)
    {
        std::vector<Endpoint> advertised;
        advertised.reserve(brokers.size());
        for (const Broker& broker : brokers) {
            advertised.push_back({broker.host, broker.port});
        }
        const auto probes = probeAll(advertised, m_handshake, m_answering);
        std::vector<Error> warnings;
        for (size_t i = 0; i < brokers.size(); ++i) {
            if (probes[i].result) {
                m_passed(QString("Broker %1 answers at %2.").arg(QString::number(brokers[i].id), brokers[i].address()));
            } else {
                warnings.push_back(advertisedUnreachable(brokers[i], m_first.text(), probes[i].result.error()));
            }
        }
        if (!brokers.empty() && warnings.size() == brokers.size()) {
            return Failure(warnings.front());
        }
        return warnings;
    }

    const Settings& m_settings;
    Handshake m_handshake;
    const StepListener& m_passed;
    QStringList m_answering;
    Endpoint m_first;
};

} // namespace

Result<Contact> connect(const Profile& profile, const Access& access, const StepListener& passed,
                        const std::stop_token& stop)
{
    const bool encrypted = profile.encrypted();
    const Handshake handshake{encrypted ? std::optional(access.credentials.tls) : std::nullopt, access.dialer, stop};
    const ClientSettings client{securityProperties(access.credentials, encrypted), access.dialer};
    return parseEndpoints(profile.bootstrapServers).and_then([&](const std::vector<Endpoint>& endpoints) {
        return Attempt(profile.settings, handshake, passed).connect(endpoints, client, access);
    });
}

} // namespace topicscope::kafka
