#pragma once

#include "models/cluster/reader.h"
#include "models/kafka/wire/routes.h"

namespace topicscope::kafka {

/// One reader's ways to the leaders. On a distant cluster, they let the first fetch leave at once. For one thread at a
/// time.
class FetchChannels {
public:
    explicit FetchChannels(wire::SharedWire client) : m_client(std::move(client)) {}

    /// The reader's own channel, so that its fetches hold up no poll. With `mayBorrow`, the shared one stands in while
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
