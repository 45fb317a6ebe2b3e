#pragma once

#include "models/cluster/metadata.h"
#include "models/kafka/head_start.h"

namespace topicscope::kafka {

/// The work that connecting leaves to its cluster. It is filled before the cluster is handed out, and thread-safe from
/// then on.
class Handover {
public:
    /// May be null.
    std::shared_ptr<HeadStart> producer;

    void keepMetadata(const Metadata& metadata)
    {
        m_metadata = metadata;
        m_keptAt = Clock::now();
    }

    /// Only for a read that follows at once, sooner than any change could have made a round trip.
    std::optional<Metadata> takeMetadata()
    {
        const std::scoped_lock lock(m_mutex);
        auto kept = std::exchange(m_metadata, std::nullopt);
        return Clock::now() - m_keptAt < wire::distantRoundTrip ? std::move(kept) : std::nullopt;
    }

private:
    std::mutex m_mutex;
    std::optional<Metadata> m_metadata;
    Clock::time_point m_keptAt;
};

} // namespace topicscope::kafka
