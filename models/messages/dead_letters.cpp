#include "models/messages/dead_letters.h"

#include <QtEndian>

#include <array>
#include <ranges>

namespace topicscope {
namespace {

/// One framework's names. Each follows the prefix.
struct DeadLetterNames {
    std::string_view prefix;
    std::string_view topic = "original-topic";
    std::string_view partition = "original-partition";
    std::string_view exception = "exception-fqcn";
    std::string_view cause = "exception-cause-fqcn";
    /// Spring writes the partition as four bytes.
    bool partitionIsText = false;
};

/// Spring's retry topics come first: their origin is the main topic. Then its recoverer, Spring Cloud Stream, and
/// Connect.
constexpr auto deadLetterNames = std::to_array<DeadLetterNames>(
    {{"kafka_"},
     {"kafka_dlt-"},
     {"x-"},
     {"__connect.errors.", "topic", "partition", "exception.class.name", "exception.class.name", true}});

constexpr auto deadLetterPrefixes = std::to_array<std::string_view>(
    {"kafka_dlt-", "kafka_original-", "kafka_exception-", "kafka_key-exception-", "retry_topic-",
     "springDeserializerException", "x-original-", "x-exception-", "__connect.errors."});

} // namespace

std::optional<DeadLetter> DeadLetter::of(std::span<const HeaderView> headers)
{
    for (const DeadLetterNames& names : deadLetterNames) {
        const auto valueIn = [&names](const auto& ordered, std::string_view name) -> std::string_view {
            for (const HeaderView& header : ordered) {
                if (header.name.starts_with(names.prefix) && header.name.substr(names.prefix.size()) == name) {
                    return header.value.value_or("");
                }
            }
            return {};
        };
        // Each further failure appends its headers, so the first origin is the true one, and the last exception.
        const std::string_view topic = valueIn(headers, names.topic);
        if (topic.empty()) {
            continue;
        }
        const auto latestFirst = headers | std::views::reverse;
        const std::string_view cause = valueIn(latestFirst, names.cause);
        DeadLetter letter{toText(topic.substr(0, 1000)), std::nullopt,
                          toText((cause.empty() ? valueIn(latestFirst, names.exception) : cause).substr(0, 1000))};
        const std::string_view partition = valueIn(headers, names.partition);
        bool isNumber = false;
        if (const int number = borrowed(partition).toInt(&isNumber); names.partitionIsText && isNumber) {
            letter.partition = number;
        } else if (!names.partitionIsText && partition.size() == sizeof(qint32)) {
            letter.partition = qFromBigEndian<qint32>(partition.begin());
        }
        return letter;
    }
    return std::nullopt;
}

bool isDeadLetterHeader(std::string_view name)
{
    return std::ranges::any_of(deadLetterPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

} // namespace topicscope
