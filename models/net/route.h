#pragma once

#include "models/net/endpoint.h"

namespace topicscope {

namespace limits {
constexpr int mappedAddresses = 1000;
} // namespace limits

/// Where the local ports begin that an error offers for an address map.
constexpr int firstOfferedPort = 19092;

struct AddressMapping {
    Endpoint advertised;
    Endpoint target;

    /// As ADVERTISED=HOST:PORT.
    [[nodiscard]] QString text() const;
    bool operator==(const AddressMapping&) const = default;
};

/// The way to a cluster that cannot be reached directly. The map applies first, and then the tunnel.
struct NetworkRoute {
    std::vector<AddressMapping> addressMap;
    /// At most one of these two is set.
    std::optional<Endpoint> socks5;
    QString ssh;

    /// Refuses what is malformed or ambiguous. Each text may be empty. Entries of the map may be joined by commas or
    /// line breaks.
    static Result<NetworkRoute> parse(const QString& addressMap, const QString& socks5, const QString& ssh);

    [[nodiscard]] bool direct() const { return addressMap.empty() && !socks5 && ssh.isEmpty(); }
    /// The endpoint itself, if the map has no entry for it.
    [[nodiscard]] Endpoint mapped(const Endpoint& named) const;
    [[nodiscard]] QStringList mapEntries() const;
    [[nodiscard]] QString socks5Text() const { return socks5 ? socks5->text() : QString(); }
    /// Such as "SSH to bastion, 3 mapped addresses". Empty for a direct route.
    [[nodiscard]] QString text() const;
    bool operator==(const NetworkRoute&) const = default;
};

} // namespace topicscope
