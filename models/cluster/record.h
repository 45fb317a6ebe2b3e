#pragma once

#include "models/base/bytes.h"
#include "models/cluster/message_id.h"

#include <QStringList>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace topicscope {

constexpr std::int64_t noTimestamp = -1;

struct HeaderView {
    std::string_view name;
    Bytes value;
};

/// In the order of Kafka's own numbers.
enum class BatchCodec : std::uint8_t { None, Gzip, Snappy, Lz4, Zstd };
/// The values of compression.type, in the same order.
inline const QStringList batchCodecNames{"none", "gzip", "snappy", "lz4", "zstd"};

/// What a Kafka record batch says about itself.
struct BatchHeader {
    std::int64_t baseOffset = 0;
    /// Compaction may have removed the record at this offset.
    std::int64_t lastOffset = 0;
    int recordCount = 0;
    /// The size in the log, after compression.
    int storedBytes = 0;
    BatchCodec codec = BatchCodec::None;
    int leaderEpoch = -1;
    /// The first record's timestamp, unless compaction has put a deadline for tombstones in its place.
    std::int64_t baseTimestamp = noTimestamp;
    std::int64_t maxTimestamp = noTimestamp;
    bool logAppendTime = false;
    /// -1 for a producer without idempotence.
    std::int64_t producerId = -1;
    int producerEpoch = -1;
    int baseSequence = -1;
    bool transactional = false;
    /// True for a transaction's marker, which readers do not deliver.
    bool control = false;
};

/// A record that borrows its bytes. Valid only during the callback that receives it.
struct RecordView {
    int partition = 0;
    std::int64_t offset = 0;
    /// Milliseconds since the epoch; negative if the record has none.
    std::int64_t timestamp = noTimestamp;
    Key key;
    Bytes value;
    std::span<const HeaderView> headers;
    MessageId id;
    /// A second time, which the application sets.
    std::int64_t eventTime = noTimestamp;
    /// Null if the reader does not see batches.
    const BatchHeader* batch = nullptr;
    /// The version of the topic's own schema that the record was written with. Negative if it names none.
    std::int64_t schemaVersion = -1;

    /// The total bytes of the key, the value and the headers.
    [[nodiscard]] size_t size() const;
};

struct Header {
    std::string name;
    OwnedBytes value;

    bool operator==(const Header&) const = default;
};

/// A record that owns its bytes.
struct Record {
    QString topic;
    int partition = 0;
    std::int64_t offset = 0;
    std::int64_t timestamp = noTimestamp;
    OwnedBytes key;
    OwnedBytes value;
    std::vector<Header> headers;
    MessageId id;
    std::int64_t eventTime = noTimestamp;
    std::int64_t schemaVersion = -1;

    static Record copyOf(const QString& topic, const RecordView& view);
    /// Fills `headerViews`, which must outlive the returned view.
    [[nodiscard]] RecordView view(std::vector<HeaderView>& headerViews) const;
    [[nodiscard]] size_t size() const;
    /// Sorts records by topic and partition, and within a partition in the order in which they were written.
    [[nodiscard]] auto logOrder() const { return std::tie(topic, partition, offset, id.batchIndex); }
};

/// "offset 1,200" or "id 12:7:0".
QString placeText(std::int64_t offset, const MessageId& id);

std::vector<HeaderView> viewsOf(const std::vector<Header>& headers);

} // namespace topicscope
