#include "models/cluster/producer.h"

namespace topicscope {

std::int64_t ProducerReport::failed() const
{
    std::int64_t total = 0;
    for (const auto& failure : failures) {
        total += failure.count;
    }
    return total;
}

void ProducerReport::addFailures(const Error& error, std::int64_t count)
{
    auto& entry = failures[error.summary];
    entry.error = error;
    entry.count += count;
}

void ProducerReport::merge(const ProducerReport& other)
{
    delivered += other.delivered;
    batches += other.batches;
    requests += other.requests;
    connections += other.connections;
    latency.merge(other.latency);
    for (const auto& failure : other.failures) {
        addFailures(failure.error, failure.count);
    }
}

} // namespace topicscope
