#pragma once

#include "models/cluster/reader.h"
#include "models/kafka/wire/routes.h"

namespace topicscope::kafka {

/// One reader's or producer's ways to the leaders. On a distant cluster, they let the first request leave at once. For
/// one thread at a time.
class LeaderChannels {
public:
    explicit LeaderChannels(wire::SharedWire client) : m_client(std::move(client)) {}

    /// A channel of its own, so that its records hold up no poll. With `mayBorrow`, the shared one stands in while
    /// the own one connects.
    std::shared_ptr<wire::Channel> to(const Endpoint& leader, bool mayBorrow);
    /// The route that the range was planned by, where asking anew would be slow. A broker refuses a stale one.
    [[nodiscard]] std::optional<wire::Route> plannedRoute(const OffsetRange& range) const;

private:
    wire::SharedWire m_client;
    /// By address.
    std::map<QString, std::shared_ptr<wire::Channel>> m_own;
};

} // namespace topicscope::kafka
