#include "models/routing/readers.h"

#include "models/routing/hashes.h"
#include "models/routing/key_rules.h"

#include <QtEndian>

#include <algorithm>
#include <map>
#include <numeric>

namespace topicscope {
namespace {

using Unit = ReaderRule::Unit;
using Needs = ReaderRule::Needs;

constexpr int pointsPerConsumer = 100;
constexpr int keySharedSlots = 65'536;

QString consumerName(const ReaderContext& context, int reader)
{
    return context.consumerName + QString::number(reader + 1);
}

Dispatcher range(const ReaderContext& context)
{
    const int each = context.partitions / context.readers;
    const int withOneMore = context.partitions % context.readers;
    return [=](int partition, Key) {
        const int boundary = withOneMore * (each + 1);
        return partition < boundary ? partition / (each + 1) : withOneMore + (partition - boundary) / each;
    };
}

Dispatcher kafkaGoRange(const ReaderContext& context)
{
    return [readers = std::int64_t{context.readers}, partitions = context.partitions](int partition, Key) {
        return static_cast<int>(((partition + 1) * readers - 1) / partitions);
    };
}

Dispatcher roundRobinReaders(const ReaderContext& context)
{
    return [readers = context.readers](int partition, Key) { return partition % readers; };
}

Dispatcher flinkSource(const ReaderContext& context)
{
    const auto first =
        static_cast<int>(hash::positive(31 * hash::javaString(context.topic.toStdString())) % context.readers);
    return [first, readers = context.readers](int partition, Key) { return (first + partition) % readers; };
}

Dispatcher flinkKeyBy(const ReaderContext& context)
{
    return [context](int, Key key) {
        const std::string_view bytes = key.value_or("");
        std::uint32_t hashCode = 0;
        if (context.numericKeys && (bytes.size() == 4 || bytes.size() == 8)) {
            for (size_t half = 0; half < bytes.size(); half += 4) {
                hashCode ^= qFromBigEndian<std::uint32_t>(&bytes[half]);
            }
        } else {
            hashCode = hash::javaString(bytes);
        }
        return flinkSubtask(hashCode, context.readers, context.maxParallelism);
    };
}

Dispatcher exclusive(const ReaderContext& /*context*/)
{
    return [](int, Key) { return 0; };
}

Dispatcher failover(const ReaderContext& context)
{
    std::vector<int> byName(context.readers);
    std::iota(byName.begin(), byName.end(), 0);
    std::ranges::sort(byName, {}, [&](int reader) { return consumerName(context, reader); });
    return [byName](int partition, Key) { return byName[partition % byName.size()]; };
}

/// Each partition has its own turn.
Dispatcher shared(const ReaderContext& context)
{
    return [turns = std::vector<int>(context.partitions), readers = context.readers](int partition, Key) mutable {
        return std::exchange(turns[partition], (turns[partition] + 1) % readers);
    };
}

std::uint32_t stickyHash(Key key)
{
    return hash::positive(hash::murmur3(key.value_or("NONE_KEY")));
}

int ringPosition(std::uint32_t hashed)
{
    return static_cast<int>(hashed % (keySharedSlots - 1)) + 1;
}

Dispatcher keySharedRing(const ReaderContext& context)
{
    std::map<int, int> ring;
    for (int reader = 0; reader < context.readers; ++reader) {
        for (int point = 0; point < pointsPerConsumer; ++point) {
            // The earlier consumer keeps a contested point.
            ring.try_emplace(keySharedPoint(consumerName(context, reader), point), reader);
        }
    }
    return [ring](int, Key key) {
        const auto next = ring.lower_bound(ringPosition(stickyHash(key)));
        return (next == ring.end() ? ring.begin() : next)->second;
    };
}

/// Consumers join one by one, each taking the lower half of the widest range.
Dispatcher keySharedSplit(const ReaderContext& context)
{
    std::map<int, int> ownerUpTo{{keySharedSlots, 0}};
    for (int reader = 1; reader < context.readers; ++reader) {
        int widest = 0;
        int middle = 0;
        int below = 0;
        for (const auto& [boundary, owner] : ownerUpTo) {
            if (boundary - below > widest) {
                widest = boundary - below;
                middle = below + widest / 2;
            }
            below = boundary;
        }
        ownerUpTo[middle] = reader;
    }
    return [ownerUpTo](int, Key key) {
        return ownerUpTo.lower_bound(static_cast<int>(stickyHash(key) % keySharedSlots))->second;
    };
}

} // namespace

const std::vector<ReaderRule>& readerRules()
{
    const char* sorted = "Consumers are numbered in the order of their member ids.";
    const char* unbatched = "Valid only with batching off or key-based batching. Otherwise, a whole batch goes to the "
                            "consumer of its first key.";
    static const std::vector<ReaderRule> all{
        {"range", "Kafka · range", Unit::Partition, Needs::Nothing, range, sorted},
        {"roundrobin", "Kafka · round-robin", Unit::Partition, Needs::Nothing, roundRobinReaders, sorted},
        {"cooperative-sticky", "Kafka · cooperative-sticky", Unit::Partition, Needs::Nothing, roundRobinReaders,
         "For a group whose members all join at once. Later rebalances keep the counts even, but may assign different "
         "partitions."},
        {"range-kafka-go", "Kafka · range in kafka-go", Unit::Partition, Needs::Nothing, kafkaGoRange, sorted},
        {"flink-source", "Flink · source", Unit::Partition, Needs::Topic, flinkSource,
         "For a fresh start. After a rescale from a checkpoint or savepoint, splits follow the restored state."},
        {"flink-keyby", "Flink · keyBy", Unit::KeyGroup, Needs::MaxParallelism, flinkKeyBy,
         "For DataStream jobs keyed by a String, or by an Integer or Long if the keys use that encoding. Flink SQL "
         "hashes rows instead."},
        {"pulsar-exclusive", "Pulsar · Exclusive", Unit::Partition, Needs::Nothing, exclusive,
         "One consumer gets everything, and the others are refused."},
        {"pulsar-failover", "Pulsar · Failover", Unit::Partition, Needs::ConsumerName, failover,
         "Consumers of equal priority, sorted by name as text."},
        {"pulsar-shared", "Pulsar · Shared", Unit::Message, Needs::Nothing, shared,
         "Simulated with equally fast consumers. A key's messages are processed out of order."},
        {"pulsar-key-shared", "Pulsar · Key_Shared", Unit::KeyGroup, Needs::ConsumerName, keySharedRing, unbatched},
        {"pulsar-key-shared-split", "Pulsar · Key_Shared, auto-split", Unit::KeyGroup, Needs::Nothing, keySharedSplit,
         unbatched},
    };
    return all;
}

Result<const ReaderRule*> findReaderRule(const QString& id)
{
    const auto found = std::ranges::find(readerRules(), id, &ReaderRule::id);
    if (found == readerRules().end()) {
        return fail(ErrorKind::InvalidInput, QString("There is no assignment strategy '%1'.").arg(id));
    }
    return &*found;
}

int keySharedPoint(const QString& consumer, int point)
{
    // The 0 is the consumer's index among consumers of the same name.
    return ringPosition(stickyHash(consumer.toStdString() + '\0' + '0' + '\0' + std::to_string(point)));
}

} // namespace topicscope
