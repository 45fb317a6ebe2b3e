#include "models/net/route.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

std::optional<Endpoint> onlyEndpoint(const QString& text)
{
    const auto all = parseEndpoints(text);
    return all && all->size() == 1 ? std::optional(all->front()) : std::nullopt;
}

Result<std::vector<AddressMapping>> parseAddressMap(QString text)
{
    const QStringList entries = text.replace(QRegularExpression("[ \t]*=[ \t]*"), "=")
                                    .split(QRegularExpression("[,;\\s]+"), Qt::SkipEmptyParts);
    if (entries.size() > limits::mappedAddresses) {
        return invalid(QString("The address map has more than %1 entries.").arg(limits::mappedAddresses));
    }
    std::vector<AddressMapping> map;
    for (const QString& entry : entries) {
        const auto advertised = onlyEndpoint(entry.section('=', 0, 0));
        const auto target = onlyEndpoint(entry.section('=', 1));
        if (!advertised || !target) {
            return invalid(QString("'%1' is not of the form ADVERTISED=HOST:PORT.").arg(entry.left(200)),
                           "Both sides need a port, as in kafka-0.kafka:9092=localhost:19092.");
        }
        const auto earlier = std::ranges::find(map, *advertised, &AddressMapping::advertised);
        if (earlier == map.end()) {
            map.push_back({*advertised, *target});
        } else if (earlier->target != *target) {
            return invalid(QString("%1 is mapped both to %2 and to %3.")
                               .arg(advertised->text(), earlier->target.text(), target->text()));
        }
    }
    return map;
}

} // namespace

QString AddressMapping::text() const
{
    return advertised.text() + '=' + target.text();
}

Result<NetworkRoute> NetworkRoute::parse(const QString& addressMap, const QString& socks5, const QString& ssh)
{
    // ssh puts the host and the user into a ProxyCommand, which a shell reads, so neither may hold a shell's syntax.
    static const QRegularExpression destinationForm(
        R"(\A(ssh://)?(\w[-\w.+@]*@)?(\w[-\w.+:]*|\[[\da-fA-F:.]+\](:\d+)?)\z)");
    const QString proxy = socks5.trimmed().remove(QRegularExpression("^socks5h?://"));
    NetworkRoute route{.socks5 = onlyEndpoint(proxy), .ssh = ssh.trimmed()};
    if (!proxy.isEmpty() && !route.socks5) {
        // Not quoted, since it may hold a password.
        return invalid("The SOCKS5 proxy is not of the form host:port.", "A user and a password are not supported.");
    }
    // ssh would take host:port for a name.
    const bool barePort = route.ssh.contains(QRegularExpression("^[^:]*:\\d+$"));
    if (!route.ssh.isEmpty() && (barePort || !route.ssh.contains(destinationForm))) {
        return invalid(QString("'%1' is not an SSH destination.").arg(route.ssh.left(200)),
                       "Give a host, user@host, or ssh://user@host:port. Options belong in ~/.ssh/config.");
    }
    if (route.socks5 && !route.ssh.isEmpty()) {
        return invalid("A connection goes through SOCKS5 or through SSH, not both.");
    }
    return parseAddressMap(addressMap).map([&](std::vector<AddressMapping> map) {
        route.addressMap = std::move(map);
        return route;
    });
}

Endpoint NetworkRoute::mapped(const Endpoint& named) const
{
    const auto found =
        std::ranges::find(addressMap, Endpoint{named.host.toLower(), named.port}, &AddressMapping::advertised);
    return found == addressMap.end() ? named : found->target;
}

QStringList NetworkRoute::mapEntries() const
{
    QStringList entries;
    std::ranges::transform(addressMap, std::back_inserter(entries), &AddressMapping::text);
    return entries;
}

QString NetworkRoute::text() const
{
    QStringList parts;
    if (socks5 || !ssh.isEmpty()) {
        parts.append(socks5 ? "SOCKS5 proxy " + socks5->text() : "SSH to " + ssh);
    }
    if (!addressMap.empty()) {
        parts.append(addressMap.size() == 1 ? "1 mapped address"
                                            : QString("%1 mapped addresses").arg(addressMap.size()));
    }
    return parts.join(", ");
}

} // namespace topicscope
