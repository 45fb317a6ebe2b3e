#include "models/formats/binary_json.h"
#include "models/formats/marks.h"
#include "models/formats/numbers.h"

#include <QFloat16>

#include <bit>

namespace topicscope {
namespace {

/// A CBOR item starts with a byte of three bits for its major type, and five for its argument or the argument's size.
namespace cbor {
enum Major { Unsigned, Negative, Bytes, Text, Array, Map, Tag, Simple };
constexpr int no = 20, yes = 21, null = 22, oneByte = 24, half = 25, single = 26, eightBytes = 27, indefinite = 31;
constexpr std::uint64_t selfDescribed = 55'799;
} // namespace cbor

class CborReader : public BinaryJsonReader {
public:
    using BinaryJsonReader::BinaryJsonReader;

private:
    /// Without a count, reads up to the byte that ends an item of indefinite length.
    std::vector<Json> values(std::optional<std::uint64_t> count, int perEntry, int depth)
    {
        std::vector<Json> items;
        for (std::uint64_t entry = 0; count ? entry < *count : !input().rest().starts_with('\xff'); ++entry) {
            for (int part = 0; part < perEntry; ++part) {
                items.push_back(value(depth + 1));
            }
        }
        input().take(count ? 0 : 1);
        return items;
    }

    std::string content(std::optional<std::uint64_t> size, int depth)
    {
        std::string joined(input().take(size.value_or(0)));
        for (const Json& chunk : size ? std::vector<Json>() : values(std::nullopt, 1, depth)) {
            const OwnedBytes part = textOrMarkedBytes(chunk);
            joined += part ? *part : throw ByteCursor::Malformed();
        }
        return joined;
    }

    static Json simple(int minor, std::uint64_t argument)
    {
        switch (minor) {
        case cbor::no:
        case cbor::yes:
            return Json::boolean(minor == cbor::yes);
        case cbor::null:
            return {};
        case cbor::half:
            return real(std::bit_cast<qfloat16>(static_cast<std::uint16_t>(argument)));
        case cbor::single:
            return real(std::bit_cast<float>(static_cast<std::uint32_t>(argument)));
        case cbor::eightBytes:
            return real(std::bit_cast<double>(argument));
        default:
            return mark("$simple", Json::number(argument));
        }
    }

    Json readValue(int depth) override
    {
        const auto head = static_cast<int>(input().takeUnsigned(1));
        const int major = head >> 5;
        const int minor = head & 31;
        std::optional<std::uint64_t> argument;
        if (minor <= cbor::eightBytes) {
            argument = minor < cbor::oneByte ? minor : input().takeUnsigned(1 << (minor - cbor::oneByte));
        } else if (minor != cbor::indefinite || major < cbor::Bytes || major > cbor::Map) {
            throw ByteCursor::Malformed();
        }
        switch (major) {
        case cbor::Unsigned:
            return Json::number(*argument);
        case cbor::Negative:
            return {Json::Kind::Number,
                    *argument == UINT64_MAX ? "-18446744073709551616" : '-' + std::to_string(*argument + 1)};
        case cbor::Bytes:
            return bytesMark(content(argument, depth));
        case cbor::Text:
            return text(content(argument, depth));
        case cbor::Array:
            return Json::array(values(argument, 1, depth));
        case cbor::Map:
            return mapOf(values(argument, 2, depth));
        case cbor::Tag: {
            Json content = value(depth + 1);
            // This tag only says that the bytes are CBOR.
            if (argument == cbor::selfDescribed) {
                return content;
            }
            Json tagged = Json::array({Json::number(*argument)});
            tagged.items.push_back(std::move(content));
            return mark("$tag", std::move(tagged));
        }
        default:
            return simple(minor, *argument);
        }
    }
};

class CborWriter : public BinaryJsonWriter {
    void writeItem(int major, std::uint64_t argument)
    {
        if (argument < cbor::oneByte) {
            output() += static_cast<char>(major << 5 | argument);
            return;
        }
        const unsigned size = std::bit_ceil(static_cast<unsigned>(std::bit_width(argument) + 7) / 8);
        output() += static_cast<char>(major << 5 | (cbor::oneByte + std::countr_zero(size)));
        appendBigEndian(output(), argument, static_cast<int>(size));
    }

    void writeHead(Sized kind, std::uint64_t size) override { writeItem(cbor::Bytes + static_cast<int>(kind), size); }

    void writeInteger(__int128_t number) override
    {
        const __int128_t argument = number < 0 ? -1 - number : number;
        writeItem(number < 0 ? cbor::Negative : cbor::Unsigned,
                  argument <= UINT64_MAX ? static_cast<std::uint64_t>(argument) : throw Unwritable());
    }

    bool writeSpecial(const Json& json) override
    {
        if (json.kind <= Json::Kind::Boolean) {
            const int truth = json.text == "true" ? cbor::yes : cbor::no;
            writeItem(cbor::Simple, json.kind == Json::Kind::Null ? cbor::null : truth);
        } else if (const Json* simple = markContent(json, "$simple")) {
            const auto number = exactInteger<std::uint8_t>(simple->text);
            writeItem(cbor::Simple, number ? *number : throw Unwritable());
        } else if (const Json* tag = markContent(json, "$tag")) {
            const auto number = tag->items.size() == 2 ? exactInteger<std::uint64_t>(tag->items[0].text) : std::nullopt;
            writeItem(cbor::Tag, number ? *number : throw Unwritable());
            write(tag->items[1]);
        } else {
            return false;
        }
        return true;
    }

    [[nodiscard]] char realHead() const override { return static_cast<char>(cbor::Simple << 5 | cbor::eightBytes); }
};

} // namespace

Result<Decoded> decodeCbor(std::string_view bytes)
{
    return CborReader(bytes).run("CBOR");
}

Result<std::string> encodeCbor(const Json& json)
{
    return CborWriter().run(json, "CBOR");
}

} // namespace topicscope
