#pragma once

#include "models/base/error.h"
#include "models/cluster/limits.h"
#include "models/lab/key_stream.h"

#include <memory>
#include <stop_token>

namespace topicscope {

namespace limits {
constexpr int workloadRecords = 5'000'000;

constexpr int keyBytes = 1 << 20;
/// Limits the size of a key file, and the total size of a workload's distinct keys.
constexpr int keyFileBytes = 256 << 20;
constexpr int valueBytes = 1'000'000;
constexpr int salt = 1024;
} // namespace limits

enum class KeyPattern { None, Sequential, Uniform, Zipf, Uuid, Template, Pasted, TextFile, CsvColumn, Sampled };
enum class KeyEncoding { Utf8, Int32, Int64, Hex };
/// What an empty line or cell stands for.
enum class EmptyText { Skip, EmptyKey, NullKey };

/// The names that scenarios and the command line use, in enum order.
inline const QStringList keyPatternNames{"none",     "sequential", "uniform",   "zipf",       "uuid",
                                         "template", "pasted",     "text-file", "csv-column", "sampled"};
inline const QStringList keyEncodingNames{"utf8", "int32", "int64", "hex"};
inline const QStringList emptyTextNames{"skip", "empty", "null"};

/// An absent element is a null key.
using KeyList = QList<std::optional<QByteArray>>;

/// Another key for a topic's records than the one that they have.
struct KeyChoice {
    /// `$.field`, `header:name`, or either of them after `key+`. Empty for today's key.
    QString keyBy;
    /// How many suffixes each of `hotKeys` is spread over. 0 for none.
    int salt = 0;
    KeyList hotKeys;

    [[nodiscard]] bool isToday() const { return keyBy.isEmpty() && salt == 0; }
    /// Such as `$.order` or `key, salted 4 ways`.
    [[nodiscard]] QString name() const;
    bool operator==(const KeyChoice&) const = default;
};

struct Workload {
    KeyPattern pattern = KeyPattern::Zipf;
    /// {n} stands for the key's number.
    QString keyTemplate = "user-{n}";
    int distinctKeys = 1000;
    double zipfExponent = 1.1;
    /// Ignored for a list of keys, whose length is the record count.
    int records = 100'000;
    int valueBytes = 100;
    int rate = 20'000;
    int seed = 1;
    KeyEncoding encoding = KeyEncoding::Utf8;
    EmptyText emptyText = EmptyText::Skip;
    QString pasted;
    QString file;
    /// A header's name, or a column's number in a file without a header.
    QString column;
    QString sampledTopic;
    KeyList sampled;
    /// The values and headers that go with `sampled`. Null if only the keys are known.
    std::shared_ptr<const Contents> contents;
    /// Applies to sampled records only.
    KeyChoice rekey;

    [[nodiscard]] bool listed() const { return pattern >= KeyPattern::Pasted; }
    [[nodiscard]] bool numericKeys() const;
    /// Sampled keys count as text wherever they are valid UTF-8.
    [[nodiscard]] QString keyEncodingName() const;
    bool operator==(const Workload&) const = default;
};

/// Returns the bytes that a producer's serializer would write for the text.
Result<std::string> encodeKey(std::string_view text, KeyEncoding encoding);

/// The same workload always yields the same keys. Reads the workload's key file, if any.
Result<std::shared_ptr<const KeyStream>> generateKeys(const Workload& workload, const std::stop_token& stop = {});

} // namespace topicscope
