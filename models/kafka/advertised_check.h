#pragma once

#include "models/cluster/contact.h"
#include "models/kafka/wire/client.h"
#include "models/net/handshake.h"
#include "models/net/route.h"

namespace topicscope::kafka {

/// The last step of connecting: whether the addresses that the brokers advertise work from here.
struct AdvertisedCheck {
    const NetworkRoute& route;
    const Handshake& handshake;
    const StepListener& passed;
    /// The bootstrap server that answered.
    Endpoint first;
    /// Its connections stay open for later requests. If it is null, the ports are only probed.
    wire::SharedWire wire;
    /// Whether a broker that is slow to answer may go unchecked, if another is known to work.
    bool hurried = false;

    /// Fails if no broker can be reached, or if the map leads to a wrong one. Otherwise returns a warning for each
    /// unreachable broker. Blocks.
    [[nodiscard]] Result<std::vector<Error>> run(const Metadata& metadata) const;

private:
    [[nodiscard]] std::vector<std::optional<Result<>>> greet(const std::vector<Endpoint>& advertised) const;
    /// Returns the step of the connection test.
    [[nodiscard]] Result<QString> confirm(const Broker& broker, const Metadata& metadata) const;
    [[nodiscard]] Error unreachable(const Broker& broker, const Error& cause) const;
    [[nodiscard]] QStringList offerMap(const std::vector<Broker>& unreached, const Metadata& metadata) const;
};

} // namespace topicscope::kafka
