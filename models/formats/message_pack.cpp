#include "models/formats/binary_json.h"
#include "models/formats/marks.h"
#include "models/formats/numbers.h"

#include <bit>

namespace topicscope {
namespace {

/// The first bytes of MessagePack's types. A family's members follow one another, each with twice the size.
namespace pack {
constexpr int smallMap = 0x80, smallArray = 0x90, smallText = 0xa0, nil = 0xc0, no = 0xc2, yes = 0xc3, bytes8 = 0xc4,
              extension8 = 0xc7, float32 = 0xca, float64 = 0xcb, unsigned8 = 0xcc, signed8 = 0xd0,
              fixedExtension1 = 0xd4, text8 = 0xd9, array16 = 0xdc, map16 = 0xde, smallNegative = 0xe0;
} // namespace pack

class PackReader : public BinaryJsonReader {
public:
    using BinaryJsonReader::BinaryJsonReader;

private:
    std::vector<Json> values(std::uint64_t count, int depth)
    {
        std::vector<Json> items;
        while (count-- > 0) {
            items.push_back(value(depth + 1));
        }
        return items;
    }

    Json extension(std::uint64_t size)
    {
        const Json type = Json::number(input().takeSigned(1));
        return mark("$ext", Json::array({type, Json::string(toBase64(input().take(size)))}));
    }

    Json readValue(int depth) override
    {
        const auto head = static_cast<int>(input().takeUnsigned(1));
        const auto following = [&](int family, int firstSize) {
            return input().takeUnsigned(firstSize << (head - family));
        };
        if (head < pack::smallMap || head >= pack::smallNegative) {
            return Json::number(head < pack::smallMap ? head : head - 256);
        }
        if (head < pack::smallArray || head >= pack::map16) {
            return mapOf(
                values(2 * (head < pack::smallArray ? head - pack::smallMap : following(pack::map16, 2)), depth));
        }
        if (head < pack::smallText || head >= pack::array16) {
            return Json::array(
                values(head < pack::smallText ? head - pack::smallArray : following(pack::array16, 2), depth));
        }
        if (head < pack::nil || head >= pack::text8) {
            return text(input().take(head < pack::nil ? head - pack::smallText : following(pack::text8, 1)));
        }
        if (head >= pack::fixedExtension1) {
            return extension(1U << (head - pack::fixedExtension1));
        }
        if (head >= pack::unsigned8) {
            return head >= pack::signed8 ? Json::number(input().takeSigned(1 << (head - pack::signed8)))
                                         : Json::number(following(pack::unsigned8, 1));
        }
        if (head >= pack::float32) {
            const std::uint64_t bits = following(pack::float32, 4);
            return real(head == pack::float64 ? std::bit_cast<double>(bits)
                                              : std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
        }
        if (head >= pack::bytes8) {
            return head >= pack::extension8 ? extension(following(pack::extension8, 1))
                                            : bytesMark(input().take(following(pack::bytes8, 1)));
        }
        if (head == pack::no || head == pack::yes) {
            return Json::boolean(head == pack::yes);
        }
        return head == pack::nil ? Json() : throw ByteCursor::Malformed();
    }
};

class PackWriter : public BinaryJsonWriter {
    /// Writes the family's first member whose size holds that many bits.
    void writeSmallest(int family, int firstSize, std::uint64_t number, int bits)
    {
        int step = 0;
        while (8 * (firstSize << step) < bits) {
            ++step;
        }
        output() += static_cast<char>(family + step);
        appendBigEndian(output(), number, firstSize << step);
    }

    void writeHead(Sized kind, std::uint64_t size) override
    {
        struct Family {
            int small;
            std::uint64_t smallSizes;
            int first;
            int firstSize;
        };
        const Family family =
            std::array{Family{0, 0, pack::bytes8, 1}, Family{pack::smallText, 32, pack::text8, 1},
                       Family{pack::smallArray, 16, pack::array16, 2}, Family{pack::smallMap, 16, pack::map16, 2}}
                .at(static_cast<size_t>(kind));
        if (size < family.smallSizes) {
            output() += static_cast<char>(family.small + size);
        } else {
            writeSmallest(family.first, family.firstSize, size, std::bit_width(size));
        }
    }

    void writeInteger(__int128_t number) override
    {
        const auto bits = static_cast<std::uint64_t>(number);
        if (number < INT64_MIN || number > UINT64_MAX) {
            throw Unwritable();
        }
        if (number >= pack::smallNegative - 256 && number < pack::smallMap) {
            output() += static_cast<char>(number);
        } else if (number < 0) {
            writeSmallest(pack::signed8, 1, bits, std::bit_width(~bits) + 1);
        } else {
            writeSmallest(pack::unsigned8, 1, bits, std::bit_width(bits));
        }
    }

    bool writeSpecial(const Json& json) override
    {
        if (json.kind <= Json::Kind::Boolean) {
            const int truth = json.text == "true" ? pack::yes : pack::no;
            output() += static_cast<char>(json.kind == Json::Kind::Null ? pack::nil : truth);
            return true;
        }
        const Json* extension = markContent(json, "$ext");
        if (!extension) {
            return false;
        }
        const auto type =
            extension->items.size() == 2 ? exactInteger<std::int8_t>(extension->items[0].text) : std::nullopt;
        const auto content = type ? fromExactBase64(extension->items[1].text) : std::nullopt;
        if (!content) {
            throw Unwritable();
        }
        if (const size_t size = content->size(); std::has_single_bit(size) && size <= 16) {
            output() += static_cast<char>(pack::fixedExtension1 + std::countr_zero(size));
        } else {
            writeSmallest(pack::extension8, 1, size, std::bit_width(size));
        }
        output() += static_cast<char>(*type) + *content;
        return true;
    }

    [[nodiscard]] char realHead() const override { return static_cast<char>(pack::float64); }
};

} // namespace

Result<Decoded> decodeMessagePack(std::string_view bytes)
{
    return PackReader(bytes).run("MessagePack");
}

Result<std::string> encodeMessagePack(const Json& json)
{
    return PackWriter().run(json, "MessagePack");
}

} // namespace topicscope
