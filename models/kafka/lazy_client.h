#pragma once

#include "models/kafka/native.h"

#include <mutex>
#include <optional>

namespace topicscope::kafka {

/// A cluster's shared librdkafka client, made on first use. Starting it takes longer than a whole command that only
/// reads. Thread-safe.
class LazyClient {
public:
    explicit LazyClient(ClientSettings settings) : m_settings(std::move(settings)) {}

    Result<SharedClient> get()
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_client) {
            m_client = createClient(RD_KAFKA_PRODUCER, m_settings).map([](Client&& made) {
                return SharedClient(std::move(made));
            });
        }
        return *m_client;
    }

    /// Connection errors pile up on the client's main queue unless this is called now and then.
    void dropEvents()
    {
        const std::scoped_lock lock(m_mutex);
        if (m_client && *m_client) {
            rd_kafka_poll((*m_client)->get(), 0);
        }
    }

private:
    const ClientSettings m_settings;
    std::mutex m_mutex;
    std::optional<Result<SharedClient>> m_client;
};

} // namespace topicscope::kafka
