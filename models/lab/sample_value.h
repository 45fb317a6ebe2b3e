#pragma once

#include "models/cluster/record.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace topicscope {

/// The prefix of a sample record's value, or its last header if the value is not ours to change. Reading stamps back
/// shows whether each key's records stayed in order.
struct SampleStamp {
    std::uint32_t run = 0;
    std::uint32_t keyIndex = 0;
    /// Counts up for each key, in the order in which the key's records were handed to a producer.
    std::uint32_t sequence = 0;

    /// Three numbers of eight hex digits.
    static constexpr int bytes = 24;
    static constexpr std::string_view header = "topicscope-lab";
    static std::optional<SampleStamp> of(const RecordView& record);
};

/// Makes the values of sample records: a stamp, then words that vary as text does, so that compression is realistic.
class SampleValues {
public:
    explicit SampleValues(int valueBytes);

    /// The result is valid until the next call.
    std::string_view next(const SampleStamp& stamp);
    [[nodiscard]] std::string_view filler() const { return m_filler; }

private:
    std::string m_value;
    std::string m_filler;
    size_t m_position = 0;
};

} // namespace topicscope
