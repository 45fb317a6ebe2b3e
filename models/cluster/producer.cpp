#include "models/cluster/producer.h"

#include "models/base/format.h"
#include "models/cluster/limits.h"

namespace topicscope {

ProducerSettings sendingSettings(int mostBytes)
{
    return {.batchBytes = std::clamp(mostBytes / 2, 1, 500'000),
            .idempotence = true,
            .recordBytes = limits::recordBytes,
            .keepKeysApart = true,
            .idempotenceOptional = true};
}

std::int64_t ProducerReport::failed() const
{
    std::int64_t total = 0;
    for (const auto& failure : failures) {
        total += failure.count;
    }
    return total;
}

std::int64_t ProducerReport::unknown() const
{
    std::int64_t total = 0;
    for (const auto& failure : failures) {
        total += failure.error.leavesDoubt() ? failure.count : 0;
    }
    return total;
}

QString ProducerReport::failureText() const
{
    QStringList parts;
    if (failed() > unknown()) {
        parts.append(format::count(failed() - unknown()) + " failed");
    }
    if (unknown() > 0) {
        parts.append(format::count(unknown()) + " unknown");
    }
    return parts.join(", ");
}

void ProducerReport::addFailures(const Error& error, std::int64_t count)
{
    auto& entry = failures[error.summary];
    entry.error = error;
    entry.count += count;
}

void ProducerReport::addFailure(const Error& error, std::int64_t number)
{
    addFailures(error, 1);
    if (number >= 0) {
        failures[error.summary].numbers.append(number);
    }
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
