#include "models/formats/avro_container.h"

#include "models/base/bytes.h"
#include "models/formats/avro.h"
#include "models/formats/byte_cursor.h"
#include "models/formats/compression.h"

#include <zlib.h>

namespace topicscope::avro {
namespace {

constexpr size_t syncBytes = 16;
constexpr size_t checksumBytes = 4;

struct Container {
    std::string_view header;
    SharedSchema schema;
    std::optional<Compression> compression;
    std::int64_t count = 0;
    /// The values of all blocks, expanded.
    std::string values;
};

std::int64_t takeNumber(ByteCursor& input)
{
    std::string_view rest = input.rest();
    const auto number = takeLong(rest);
    input = ByteCursor(rest);
    return number ? *number : throw ByteCursor::Malformed();
}

/// A topic's records nearly always repeat the same schema.
Result<SharedSchema> compileOnce(std::string_view text)
{
    thread_local std::pair<std::string, Result<SharedSchema>> last{"", cancelled()};
    if (last.first != text || !last.second) {
        last = {std::string(text), compileAvro({.text = std::string(text)})};
    }
    return last.second;
}

std::map<std::string_view, std::string_view> takeMetadata(ByteCursor& input)
{
    std::map<std::string_view, std::string_view> metadata;
    while (std::int64_t count = takeNumber(input)) {
        // A negative count is followed by the block's size.
        if (count < 0) {
            takeNumber(input);
        }
        for (; count != 0; count += count < 0 ? 1 : -1) {
            const std::string_view name = input.take(takeNumber(input));
            metadata[name] = input.take(takeNumber(input));
        }
    }
    return metadata;
}

Result<Container> readContainer(std::string_view bytes)
try {
    static const std::map<std::string_view, std::optional<Compression>> codecs{{"", std::nullopt},
                                                                               {"null", std::nullopt},
                                                                               {"deflate", Compression::Deflate},
                                                                               {"snappy", Compression::Snappy},
                                                                               {"zstandard", Compression::Zstd}};
    ByteCursor input(bytes.substr(4));
    auto metadata = takeMetadata(input);
    const std::string_view sync = input.take(syncBytes);
    const auto codec = codecs.find(metadata["avro.codec"]);
    const auto schema = compileOnce(metadata["avro.schema"]);
    if (codec == codecs.end()) {
        return invalid(
            QString("The Avro container's codec, %1, is not supported.").arg(toText(metadata["avro.codec"]).left(40)));
    }
    if (!schema) {
        return Failure(schema.error());
    }
    Container container{bytes.substr(0, bytes.size() - input.rest().size()), *schema, codec->second};
    while (!input.rest().empty()) {
        container.count += std::clamp<std::int64_t>(takeNumber(input), 0, INT32_MAX);
        std::string_view block = input.take(takeNumber(input));
        block.remove_suffix(container.compression == Compression::Snappy ? std::min(block.size(), checksumBytes) : 0);
        const auto values = container.compression ? expand(*container.compression, block) : std::string(block);
        if (!values) {
            return Failure(values.error());
        }
        container.values += *values;
        if (input.take(syncBytes) != sync || container.values.size() > limits::expandedBytes) {
            throw ByteCursor::Malformed();
        }
    }
    return container;
} catch (const ByteCursor::Malformed&) {
    return invalid("The Avro container is damaged, cut short, or too large once it is expanded.");
}

} // namespace

Result<Decoded> decodeContainer(std::string_view bytes)
{
    return readContainer(bytes).and_then([](const Container& container) -> Result<Decoded> {
        Decoded all{.remark = "Avro container"};
        std::string_view rest = container.values;
        for (std::int64_t index = 0; index < container.count; ++index) {
            const auto one = container.schema->decode(rest, {});
            if (!one || all.text.size() > 4 * limits::expandedBytes || std::cmp_greater(index, limits::decodedValues)) {
                return one ? invalid("The Avro container has too many values.") : one;
            }
            all.text += (index > 0 ? "," : "") + one->text;
            all.partial |= one->partial;
            all.warn(one->warning);
            rest.remove_prefix(rest.size() - one->leftOver);
        }
        all.leftOver = rest.size();
        all.text = container.count == 1 ? all.text : '[' + all.text + ']';
        return all;
    });
}

Result<std::string> encodeContainer(std::string_view json, std::string_view original)
{
    const auto container = readContainer(original);
    const auto parsed = Json::parse(json);
    if (const auto error = firstError(container, parsed)) {
        return Failure(*error);
    }
    const bool several = container->count != 1 && parsed->kind == Json::Kind::Array;
    const std::span<const Json> items = several ? parsed->items : std::span(&*parsed, 1);
    std::string values;
    for (const Json& item : items) {
        const auto encoded = container->schema->encode(item.compact(), {});
        if (!encoded) {
            return encoded;
        }
        values += *encoded;
    }
    std::string block = container->compression ? compress(*container->compression, values) : values;
    if (container->compression == Compression::Snappy) {
        appendBigEndian(block, crc32_z(0, reinterpret_cast<const Bytef*>(values.data()), values.size()), checksumBytes);
    }
    std::string bytes(container->header);
    if (!items.empty()) {
        appendLong(bytes, std::ssize(items));
        appendLong(bytes, std::ssize(block));
        bytes.append(block).append(container->header.substr(container->header.size() - syncBytes));
    }
    return bytes;
}

} // namespace topicscope::avro
