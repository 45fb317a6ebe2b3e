#include "models/routing/hashes.h"
#include "models/routing/partitioner.h"

namespace topicscope {
namespace {

using Blank = Partitioner::Blank;

constexpr std::uint32_t unchanged(std::uint32_t value)
{
    return value;
}

template <auto hashOf, auto dropSign>
int modulo(std::string_view key, int partitions)
{
    return static_cast<int>(dropSign(hashOf(key)) % static_cast<std::uint32_t>(partitions));
}

const KeyRule murmur2{"murmur2", modulo<hash::murmur2, hash::positive>};
const KeyRule crc32{"CRC-32", modulo<hash::crc32, unchanged>};
const KeyRule fnvMagnitude{"FNV-1a, absolute value", modulo<hash::fnv1a, hash::magnitude>};

Partitioner librdkafka(const QString& setting, const KeyRule* rule, Blank blank)
{
    const bool isDefault = setting == "consistent_random";
    return {.id = isDefault ? "librdkafka" : "librdkafka-" + QString(setting).replace('_', '-'),
            .client = "librdkafka",
            .option = isDefault ? "default" : setting,
            .keyRule = rule,
            .blank = blank,
            .spread = &spread::librdkafkaSticky,
            .spreadKeyed = rule ? nullptr : &spread::random,
            .native = setting};
}

} // namespace

const std::vector<Partitioner>& partitioners()
{
    static const std::vector<Partitioner> all{
        {.id = "java", .client = "Java", .option = "default", .keyRule = &murmur2, .spread = &spread::javaSticky},
        librdkafka("consistent_random", &crc32, Blank::SpreadBoth),
        librdkafka("consistent", &crc32, Blank::HashBoth),
        librdkafka("murmur2_random", &murmur2, Blank::HashEmpty),
        librdkafka("murmur2", &murmur2, Blank::HashBoth),
        librdkafka("fnv1a_random", &fnvMagnitude, Blank::HashEmpty),
        librdkafka("fnv1a", &fnvMagnitude, Blank::HashBoth),
        librdkafka("random", nullptr, Blank::HashEmpty),
    };
    return all;
}

} // namespace topicscope
