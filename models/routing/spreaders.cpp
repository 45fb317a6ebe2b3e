#include "models/routing/spreaders.h"

#include <random>

namespace topicscope::spread {
namespace {

/// The standard distributions differ between libraries, and a seed must give the same result everywhere.
class Dice {
public:
    explicit Dice(const SenderContext& context)
        : m_engine(context.seed * 1'000'003 + context.sender), m_sides(context.partitions)
    {
    }

    int roll() { return static_cast<int>(m_engine() % m_sides); }

private:
    std::mt19937_64 m_engine;
    std::uint64_t m_sides;
};

Spreader startRandom(const SenderContext& context)
{
    return [dice = Dice(context)](int, double) mutable { return dice.roll(); };
}

/// KIP-794 with equally fast brokers. Once batch.size bytes are sent, the switch waits for the open batch to close,
/// by size or by linger, but never past twice that size.
Spreader startJavaSticky(const SenderContext& context)
{
    struct State {
        Dice dice;
        std::int64_t limit;
        double lingerMs;
        int partition = -1;
        std::int64_t sent = 0;
        std::int64_t batchBytes = 0;
        double batchOpenedMs = 0;

        int operator()(int recordBytes, double timeMs)
        {
            const bool batchClosed = batchBytes + recordBytes > limit || timeMs - batchOpenedMs >= lingerMs;
            if (partition < 0 || (sent >= limit && batchClosed) || sent >= 2 * limit) {
                partition = dice.roll();
                sent = 0;
            }
            if (batchClosed || sent == 0) {
                batchBytes = 0;
                batchOpenedMs = timeMs;
            }
            sent += recordBytes;
            batchBytes += recordBytes;
            return partition;
        }
    };
    return State{Dice(context), context.batchBytes.value_or(16'384), static_cast<double>(context.lingerMs.value_or(5))};
}

Spreader startLibrdkafkaSticky(const SenderContext& context)
{
    return [dice = Dice(context), stayMs = 2.0 * context.lingerMs.value_or(5), partition = 0,
            nextDrawMs = 0.0](int, double timeMs) mutable {
        if (timeMs >= nextDrawMs) {
            partition = dice.roll();
            nextDrawMs = timeMs + stayMs;
        }
        return partition;
    };
}

} // namespace

const SpreadRule random{"random for each record", startRandom};
const SpreadRule javaSticky{"sticky for batch.size bytes", startJavaSticky};
const SpreadRule librdkafkaSticky{"sticky for twice linger.ms", startLibrdkafkaSticky};

} // namespace topicscope::spread
