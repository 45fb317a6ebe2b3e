#pragma once

#include "models/kafka/native.h"

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>

namespace topicscope::kafka {

/// A stopped change is still worth its answer, which a healthy broker gives within this time.
constexpr std::chrono::milliseconds replyWaitAfterStop{500};
/// How long a broker may take over a change that it passes on to the controller.
constexpr std::chrono::seconds changePatience{15};

/// Where an admin request goes, and for how long the caller waits.
struct AdminCall {
    /// If this is an error, the call fails with it and `send` is not run.
    Result<SharedClient> client;
    std::chrono::milliseconds timeout{};
    std::stop_token stop;
    /// The broker to ask. If absent, librdkafka asks the controller.
    std::optional<int> broker;

    [[nodiscard]] Options options() const;
    /// Lets `send` issue one request, and waits for its result.
    Result<Event> operator()(const std::function<void(rd_kafka_AdminOptions_t*, rd_kafka_queue_t*)>& send) const;
};

/// Waits for the queue's next event. Returns null once the deadline has passed or a stop is requested.
Event nextEvent(rd_kafka_queue_t* queue, std::chrono::steady_clock::time_point deadline, const std::stop_token& stop);

} // namespace topicscope::kafka
