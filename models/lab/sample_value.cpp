#include "models/lab/sample_value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <random>

namespace topicscope {
namespace {

// Larger than the codecs' windows, so that they cannot simply find the filler repeating.
constexpr size_t fillerBytes = 1 << 20;

char* writeHex(char* out, std::uint32_t value)
{
    for (int shift = 28; shift >= 0; shift -= 4) {
        *out++ = "0123456789abcdef"[(value >> shift) & 15];
    }
    return out;
}

} // namespace

std::optional<SampleStamp> SampleStamp::of(const RecordView& record)
{
    std::string_view value = record.value.value_or("");
    for (const HeaderView& each : record.headers) {
        value = each.name == header ? each.value.value_or("") : value;
    }
    if (value.size() < bytes) {
        return std::nullopt;
    }
    SampleStamp stamp;
    const char* next = value.data();
    for (std::uint32_t* field : {&stamp.run, &stamp.keyIndex, &stamp.sequence}) {
        if (std::from_chars(next, next + 8, *field, 16).ptr != next + 8) {
            return std::nullopt;
        }
        next += 8;
    }
    return stamp;
}

SampleValues::SampleValues(int valueBytes) : m_value(std::max(valueBytes, SampleStamp::bytes), ' ')
{
    std::minstd_rand engine(m_value.size());
    std::array<std::string, 512> words;
    for (std::string& word : words) {
        word.assign(3 + engine() % 7, ' ');
        std::generate(word.begin() + 1, word.end(), [&] { return static_cast<char>('a' + engine() % 26); });
    }
    while (m_filler.size() < fillerBytes + m_value.size()) {
        m_filler += words[engine() % words.size()];
    }
}

std::string_view SampleValues::next(const SampleStamp& stamp)
{
    const size_t length = m_value.size() - SampleStamp::bytes;
    char* rest = writeHex(writeHex(writeHex(m_value.data(), stamp.run), stamp.keyIndex), stamp.sequence);
    m_filler.copy(rest, length, m_position);
    m_position = (m_position + length) % fillerBytes;
    return m_value;
}

} // namespace topicscope
