#pragma once

#include "models/base/bytes.h"
#include "models/cluster/message_id.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace topicscope {

constexpr std::int64_t noTimestamp = -1;

struct HeaderView {
    std::string_view name;
    Bytes value;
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

    static Record copyOf(const QString& topic, const RecordView& view);
    /// Fills `headerViews`, which must outlive the returned view.
    [[nodiscard]] RecordView view(std::vector<HeaderView>& headerViews) const;
    [[nodiscard]] size_t size() const;
};

/// "offset 1,200" or "id 12:7:0".
QString placeText(std::int64_t offset, const MessageId& id);

std::vector<HeaderView> viewsOf(const std::vector<Header>& headers);

} // namespace topicscope
