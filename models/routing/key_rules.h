#pragma once

#include <QString>

#include <cstdint>
#include <string_view>

namespace topicscope {

/// A pure function from a key to its partition. Partitioners with the same rule agree on every non-empty key.
struct KeyRule {
    QString name;
    std::uint32_t (*hash)(std::string_view key) = nullptr;
    int (*reduce)(std::uint32_t hash, int partitions) = nullptr;
    /// False if similar keys get neighbouring hashes, so that round robin over sequential keys can look like this rule.
    bool mixes = true;

    [[nodiscard]] int partition(std::string_view key, int partitions) const { return reduce(hash(key), partitions); }
};

namespace rule {

extern const KeyRule murmur2;
extern const KeyRule murmur2Legacy;
extern const KeyRule crc32;
extern const KeyRule fnvMagnitude;
extern const KeyRule fnvPositive;
extern const KeyRule fnvUnsigned;
extern const KeyRule murmur3;
extern const KeyRule pulsarJavaString;
extern const KeyRule pulsarJavaBytes;
extern const KeyRule pulsarJavaMurmur3;
extern const KeyRule pulsarSignedChars;
extern const KeyRule pulsarUnsignedChars;
extern const KeyRule pulsarGoString;
extern const KeyRule boost;
extern const KeyRule flinkKeyBy;

} // namespace rule

/// Returns the subtask that Flink's keyBy picks for a Java hash code. A `maxParallelism` of 0 means Flink's default.
int flinkSubtask(std::uint32_t hashCode, int parallelism, int maxParallelism = 0);

} // namespace topicscope
