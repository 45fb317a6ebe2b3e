#include "models/kafka/advertised_check.h"

#include "models/base/task.h"
#include "models/kafka/broker_identity.h"
#include "models/kafka/port_probe.h"

namespace topicscope::kafka {
namespace {

/// Long enough for a refusal from nearby, and shorter than a round trip to another continent.
constexpr std::chrono::milliseconds hurriedGreeting{60};

Endpoint advertisedEndpoint(const Broker& broker)
{
    return {broker.host, broker.port};
}

} // namespace

Result<std::vector<Error>> AdvertisedCheck::run(const Metadata& metadata) const
{
    const std::vector<Broker>& brokers = metadata.brokers;
    std::vector<Endpoint> advertised;
    std::ranges::transform(brokers, std::back_inserter(advertised), advertisedEndpoint);
    const auto outcomes = greet(advertised);
    std::vector<Result<QString>> steps(brokers.size());
    inParallel(route.addressMap.empty() ? 0 : std::ssize(brokers), [&](qsizetype index) {
        steps[index] = outcomes[index] && *outcomes[index] ? confirm(brokers[index], metadata) : QString();
    });
    std::vector<Error> warnings;
    std::vector<Broker> unreached;
    for (size_t i = 0; i < brokers.size(); ++i) {
        if (!steps[i]) {
            return Failure(steps[i].error());
        }
        if (outcomes[i] && *outcomes[i]) {
            passed(QString("Broker %1 answers at %2%3.")
                       .arg(QString::number(brokers[i].id), brokers[i].address(), *steps[i]));
        } else if (outcomes[i]) {
            warnings.push_back(unreachable(unreached.emplace_back(brokers[i]), outcomes[i]->error()));
        }
    }
    if (warnings.empty()) {
        return warnings;
    }
    warnings.front().offeredMap = offerMap(unreached, metadata);
    if (warnings.size() == brokers.size()) {
        return Failure(warnings.front());
    }
    return warnings;
}

std::vector<std::optional<Result<>>> AdvertisedCheck::greet(const std::vector<Endpoint>& advertised) const
{
    if (wire) {
        const bool brief =
            hurried && route.addressMap.empty() && wire->distant() && std::ranges::count(advertised, first) > 0;
        return wire->greet(advertised, brief ? Clock::now() + hurriedGreeting : Clock::time_point::max(),
                           handshake.stop);
    }
    std::vector<std::optional<Result<>>> outcomes;
    std::ranges::transform(probeAll(advertised, handshake), std::back_inserter(outcomes), &Probe::result);
    return outcomes;
}

Result<QString> AdvertisedCheck::confirm(const Broker& broker, const Metadata& metadata) const
{
    const Endpoint named = advertisedEndpoint(broker);
    const Endpoint target = route.mapped(named);
    if (target == named) {
        return QString();
    }
    return (wire ? confirmMappedBroker(*wire->channel(named), broker, target, metadata, handshake.stop) : false)
        .map([&](bool confirmed) {
            return QString(confirmed ? ", mapped to %1, which has the same broker id"
                                     : ", mapped to %1, whose broker id this account cannot read")
                .arg(target.text());
        });
}

Error AdvertisedCheck::unreachable(const Broker& broker, const Error& cause) const
{
    const Endpoint named = advertisedEndpoint(broker);
    QString advice = "Clients must use the address that a broker advertises. If the broker is running, connect through "
                     "an SSH tunnel, a SOCKS5 proxy or an address map, or correct its advertised.listeners.";
    if (route.mapped(named) != named) {
        advice = "Check that the broker and its port-forward are both running.";
    } else if (route.socks5 || !route.ssh.isEmpty()) {
        advice =
            "If the broker is running, use an SSH host or a proxy that can reach that address, or correct the broker's "
            "advertised.listeners.";
    }
    return {ErrorKind::AdvertisedUnreachable,
            QString("%1 answers, but broker %2 advertises %3, which cannot be reached from here.")
                .arg(first.text(), QString::number(broker.id), broker.address()),
            (cause.summary + ' ' + cause.detail).trimmed(), advice};
}

QStringList AdvertisedCheck::offerMap(const std::vector<Broker>& unreached, const Metadata& metadata) const
{
    if (route.socks5 || !route.ssh.isEmpty()) {
        return {};
    }
    // The server that answered is itself one of the brokers, so that entry needs no further port-forward.
    const Endpoint answering = route.mapped(first);
    std::vector<int> served =
        wire ? brokersServedBy(*wire->channel(first), metadata, handshake.stop) : std::vector<int>();
    if (metadata.brokers.size() == 1) {
        served = {metadata.brokers.front().id};
    }
    const auto taken = [&](int port) {
        return port == answering.port ||
               std::ranges::any_of(route.addressMap, [&](const auto& each) { return each.target.port == port; });
    };
    QStringList entries;
    int port = firstOfferedPort;
    for (const Broker& broker : unreached) {
        while (taken(port)) {
            ++port;
        }
        if (const Endpoint named = advertisedEndpoint(broker); route.mapped(named) == named) {
            entries.append(
                AddressMapping{named, served == std::vector{broker.id} ? answering : Endpoint{"localhost", port++}}
                    .text());
        }
    }
    return entries;
}

} // namespace topicscope::kafka
