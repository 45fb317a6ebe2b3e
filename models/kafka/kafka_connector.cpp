#include "models/kafka/kafka_connector.h"

#include "models/kafka/advertised_check.h"
#include "models/kafka/kafka_cluster.h"
#include "models/kafka/login.h"
#include "models/kafka/port_probe.h"

#include <future>

namespace topicscope::kafka {
namespace {

using namespace std::chrono_literals;

/// After this long without a login, the probes begin to look for the cause.
constexpr auto patienceBeforeProbing = 2s;

QString serverList(const std::vector<Endpoint>& endpoints)
{
    QStringList texts;
    std::ranges::transform(endpoints, std::back_inserter(texts), &Endpoint::text);
    return texts.join(',');
}

/// The wire client goes first, and its connections stay in use. The probes and librdkafka, which tell more exactly what
/// is wrong, follow only if it fails.
class Attempt {
public:
    Attempt(const Profile& profile, const Access& access, std::vector<Endpoint> servers, const StepListener& passed,
            const std::stop_token& stop)
        : m_profile(profile), m_credentials(access.credentials), m_passed(passed), m_stop(stop),
          m_handshake{profile.encrypted() ? std::optional(access.credentials.tls) : std::nullopt, access.dialer, stop},
          m_client{securityProperties(access.credentials, profile.encrypted()), access}, m_servers(std::move(servers)),
          m_wire(
              std::make_shared<wire::Client>(m_servers, std::make_shared<wire::Connector>(access, profile.encrypted())))
    {
    }

    Result<Contact> connect(const Purpose& purpose)
    {
        if (const auto loggedIn = logInWithEitherClient(); !loggedIn) {
            return m_stop.stop_requested() ? cancelled() : Failure(loggedIn.error());
        }
        if (usesSasl(m_profile.settings)) {
            m_passed("Authentication: " + m_credentials.saslMechanism + " was accepted.");
        }
        const auto handover = std::make_shared<Handover>();
        const auto cluster = createCluster(clientFor(m_servers), m_wire, handover);
        auto metadata = cluster->metadata(Cluster::Detail::None, m_stop);
        if (metadata && cluster->distant() && metadata->find(purpose.sendsTo) && !m_profile.readOnly) {
            handover->prepareSending(*m_wire, purpose.sendsTo);
        }
        const AdvertisedCheck check{
            m_profile.route,  m_handshake, m_passed, m_first, metadata ? m_wire.value_or(nullptr) : nullptr,
            purpose.listsOnly};
        auto warnings =
            metadata ? check.run(*metadata)
                     : tryLogin(2s).and_then([&](const auto& brokers) { return check.run({.brokers = brokers}); });
        if (!warnings || m_stop.stop_requested()) {
            return warnings ? cancelled() : Failure(warnings.error());
        }
        metadata = metadata ? std::move(metadata) : cluster->metadata(Cluster::Detail::None, m_stop);
        if (!metadata) {
            metadata.error().summary = QString("%1 is a Kafka port, but returned no metadata.").arg(m_first.text());
            metadata.error().advice = "The port may belong to a controller rather than a broker.";
            return Failure(metadata.error());
        }
        if (!m_wire) {
            warnings->push_back(m_wire.error());
        } else if (cluster->distant()) {
            handover->keepMetadata(*metadata);
        }
        return Contact{cluster, std::move(*metadata), std::move(*warnings)};
    }

private:
    [[nodiscard]] ClientSettings clientFor(const std::vector<Endpoint>& servers) const
    {
        ClientSettings client = m_client;
        client.properties.insert("bootstrap.servers", serverList(servers));
        return client;
    }

    Result<> logInWithEitherClient()
    {
        const std::stop_source abandon;
        const std::stop_callback forward(m_stop, [&] { abandon.request_stop(); });
        auto reaching = std::async(std::launch::async, [&] { return (*m_wire)->reach(abandon.get_token()); });
        const bool slow = reaching.wait_for(patienceBeforeProbing) == std::future_status::timeout;
        if (auto found = slow ? findServers() : Result<>(); !found) {
            abandon.request_stop();
            return found;
        }
        const auto reached = reaching.get();
        if (reached) {
            m_first = (*reached)->endpoint();
            std::ranges::for_each(slow ? QStringList() : (*reached)->steps(), m_passed);
            return {};
        }
        return (slow ? Result<>() : findServers()).and_then([&] { return logInWithoutWire(reached.error()); });
    }

    Result<> logInWithoutWire(const Error& wireError)
    {
        // The broker's own refusal is final, and a second try could lock the account. On Kerberos, librdkafka says
        // more.
        if (wireError.kind == ErrorKind::Authentication && m_credentials.keytab) {
            return Failure(wireError);
        }
        if (wireError.summary == wire::loginRefused && m_credentials.saslMechanism != "GSSAPI") {
            return loginRefusal(m_credentials, wireError.detail);
        }
        // A broker that is merely silent may answer later.
        if (!wireError.isSilence()) {
            m_wire = fail(ErrorKind::Unsupported,
                          "Groups cannot be shown, and reads are slower: Topicscope's own Kafka client cannot be used "
                          "here. " +
                              wireError.summary,
                          wireError.detail, wireError.advice);
        }
        return usesSasl(m_profile.settings) ? tryLogin(15s).map([](const auto&) {}) : Result<>();
    }

    /// Leaves out the servers that are no brokers or never answer. Those that are down stay, since later they may be
    /// the only servers up.
    Result<> findServers()
    {
        const auto probes = probeAll(m_servers, m_handshake);
        // Report the probe that got furthest, which is the most informative.
        const auto best = std::ranges::max_element(
            probes, {}, [](const Probe& each) { return std::pair(each.result.has_value(), each.passed.size()); });
        m_first = m_servers[best - probes.begin()];
        std::vector<Endpoint> kept;
        for (size_t i = 0; i < probes.size(); ++i) {
            if (probes[i].result || probes[i].result.error().kind == ErrorKind::Refused) {
                kept.push_back(m_servers[i]);
            }
        }
        m_servers = std::move(kept);
        std::ranges::for_each(best->passed, m_passed);
        return best->result;
    }

    Result<std::vector<Broker>> tryLogin(std::chrono::seconds timeout)
    {
        auto brokers = logIn(clientFor({m_first}), timeout, m_stop);
        if (m_stop.stop_requested()) {
            return cancelled();
        }
        if (brokers && !brokers->empty()) {
            return brokers;
        }
        const Settings& settings = m_profile.settings;
        if (const auto fits = checkOffer(settings, m_first.text(), offeredMechanisms(m_first, m_handshake)); !fits) {
            return Failure(fits.error());
        }
        return brokers && usesSasl(settings) ? fail(ErrorKind::TimedOut, "The broker did not answer the login in time.")
                                             : brokers;
    }

    const Profile& m_profile;
    const Credentials& m_credentials;
    const StepListener& m_passed;
    const std::stop_token& m_stop;
    const Handshake m_handshake;
    const ClientSettings m_client;
    std::vector<Endpoint> m_servers;
    /// An error once it is clear that the wire client will never work here.
    Result<wire::SharedWire> m_wire;
    /// The server that answered.
    Endpoint m_first;
};

} // namespace

Result<Contact> connect(const Profile& profile, const Access& access, const Purpose& purpose,
                        const StepListener& passed, const std::stop_token& stop)
{
    return parseEndpoints(profile.bootstrapServers).and_then([&](std::vector<Endpoint> servers) {
        // People give a port-forward's own address as the server, but the certificate has the advertised name.
        const auto& map = profile.route.addressMap;
        for (Endpoint& server : servers) {
            const auto entry = std::ranges::find(map, server, &AddressMapping::target);
            server = entry == map.end() || profile.route.mapped(server) != server ? server : entry->advertised;
        }
        return Attempt(profile, access, std::move(servers), passed, stop).connect(purpose);
    });
}

} // namespace topicscope::kafka
