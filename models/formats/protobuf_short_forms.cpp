#include "models/formats/decimal.h"
#include "models/formats/marks.h"
#include "models/formats/numbers.h"
#include "models/formats/protobuf.h"

#include <QRegularExpression>

#include <google/protobuf/util/field_mask_util.h>
#include <google/protobuf/util/time_util.h>

namespace topicscope::protobuf {
namespace {

using google::protobuf::util::FieldMaskUtil;
using google::protobuf::util::TimeUtil;
using MaybeJson = std::optional<Json>;

bool isDecimal(const Descriptor& type)
{
    return type.full_name() == "confluent.type.Decimal";
}

bool isWrapper(const Descriptor& type)
{
    return type.well_known_type() >= Descriptor::WELLKNOWNTYPE_DOUBLEVALUE &&
           type.well_known_type() <= Descriptor::WELLKNOWNTYPE_BOOLVALUE;
}

/// `Time` is Timestamp or Duration.
template <class Time>
MaybeJson timeText(const Json& fields, std::int64_t leastSeconds, std::int64_t mostSeconds)
{
    constexpr int mostNanos = 999'999'999;
    Time time;
    time.set_seconds(exactInteger<std::int64_t>(fields.textOf("seconds")).value_or(INT64_MAX));
    time.set_nanos(exactInteger<int>(fields.textOf("nanos")).value_or(INT32_MAX));
    const bool signedNanos = std::is_same_v<Time, google::protobuf::Duration>;
    const bool valid = time.seconds() >= leastSeconds && time.seconds() <= mostSeconds &&
                       time.nanos() >= (signedNanos && time.seconds() <= 0 ? -mostNanos : 0) &&
                       time.nanos() <= (signedNanos && time.seconds() < 0 ? 0 : mostNanos);
    return valid ? MaybeJson(Json::string(TimeUtil::ToString(time))) : std::nullopt;
}

template <class Time>
MaybeJson timeFields(const Json& json, const QRegularExpression& form)
{
    // The library would drop the digits beyond nanoseconds.
    Time time;
    if (!form.match(toText(json.text)).hasMatch() || !TimeUtil::FromString(json.text, &time)) {
        return std::nullopt;
    }
    return Json::object({{"seconds", Json::number(time.seconds())}, {"nanos", Json::number(time.nanos())}});
}

/// The precision that Java gives a number that is written this way.
std::int64_t writtenPrecision(std::string_view text)
{
    const auto decimal = Decimal::parse(text);
    return decimal && !decimal->digits.empty() ? decimal->point + writtenScale(text) : 1;
}

/// A precision that does not follow from the digits is shown beside the number.
MaybeJson decimalText(const Json& fields)
{
    const std::string unscaled = fromBase64(fields.textOf("value")).value_or("");
    const int scale = exactInteger<int>(fields.textOf("scale")).value_or(0);
    const auto text = scaledText(unscaled, scale);
    if (!text || !fields.find("precision") || unscaledBytes(*text, scale) != unscaled) {
        return std::nullopt;
    }
    const Json number{Json::Kind::Number, *text};
    return fields.textOf("precision") == std::to_string(writtenPrecision(*text))
               ? number
               : Json::object({{"value", number}, {"precision", *fields.find("precision")}});
}

MaybeJson decimalFields(const Json& json)
{
    const Json* number = json.kind == Json::Kind::Object ? json.find("value") : &json;
    if (!number || (number != &json && number->kind != Json::Kind::Number)) {
        return json;
    }
    const std::int64_t scale = writtenScale(number->text);
    const auto unscaled = unscaledBytes(number->text, scale);
    const Json* precision = json.find("precision");
    if (!unscaled || json.items.size() > (precision ? 2U : 1U)) {
        return std::nullopt;
    }
    return Json::object({{"value", Json::string(toBase64(*unscaled))},
                         {"precision", precision ? *precision : Json::number(writtenPrecision(number->text))},
                         {"scale", Json::number(scale)}});
}

MaybeJson maskFields(const Json& json)
{
    google::protobuf::FieldMask mask;
    if (json.kind != Json::Kind::String || !FieldMaskUtil::FromJsonString(json.text, &mask)) {
        return std::nullopt;
    }
    Json paths = Json::array();
    std::ranges::transform(mask.paths(), std::back_inserter(paths.items), &Json::string);
    return Json::object({{"paths", paths}});
}

MaybeJson maskText(const Json& fields)
{
    google::protobuf::FieldMask mask;
    for (const Json& path : fields.itemsOf("paths")) {
        mask.add_paths(path.text);
    }
    Json text = Json::string("");
    const auto again = FieldMaskUtil::ToJsonString(mask, &text.text) ? maskFields(text) : std::nullopt;
    return again && again->compact() == fields.compact() ? MaybeJson(text) : std::nullopt;
}

/// The member of a Value that holds this kind of JSON.
const char* valueMember(const Json& json)
{
    return std::array{"null_value", "bool_value", "number_value", "string_value", "list_value", "struct_value"}.at(
        static_cast<size_t>(json.kind));
}

} // namespace

bool hasShortForm(const Descriptor& message)
{
    return isDecimal(message) || (message.well_known_type() != Descriptor::WELLKNOWNTYPE_UNSPECIFIED &&
                                  message.well_known_type() != Descriptor::WELLKNOWNTYPE_ANY);
}

std::optional<Json> shortForm(const Descriptor& message, const Json& fields)
{
    if (isDecimal(message)) {
        return decimalText(fields);
    }
    switch (message.well_known_type()) {
    case Descriptor::WELLKNOWNTYPE_TIMESTAMP:
        return timeText<google::protobuf::Timestamp>(fields, TimeUtil::kTimestampMinSeconds,
                                                     TimeUtil::kTimestampMaxSeconds);
    case Descriptor::WELLKNOWNTYPE_DURATION:
        return timeText<google::protobuf::Duration>(fields, TimeUtil::kDurationMinSeconds,
                                                    TimeUtil::kDurationMaxSeconds);
    case Descriptor::WELLKNOWNTYPE_FIELDMASK:
        return maskText(fields);
    default:
        break;
    }
    // The other types are shown as their one field.
    if (fields.items.size() != 1 || markContent(fields.items.front(), fieldsMark)) {
        return std::nullopt;
    }
    const Json& only = fields.items.front();
    const bool misleads =
        message.well_known_type() == Descriptor::WELLKNOWNTYPE_VALUE && only.name != valueMember(only);
    return misleads ? std::nullopt : MaybeJson(only);
}

std::optional<Json> fieldsOfShortForm(const Descriptor& message, const Json& json)
{
    static const QRegularExpression timestampForm(R"(\A[\d-]{10}T[\d:]{8}(\.\d{1,9})?(Z|[+-]\d\d:\d\d)\z)");
    static const QRegularExpression durationForm(R"(\A-?\d{1,12}(\.\d{1,9})?s\z)");
    if (isDecimal(message)) {
        return decimalFields(json);
    }
    if (isWrapper(message)) {
        return json.kind == Json::Kind::Null ? std::nullopt : MaybeJson(Json::object({{"value", json}}));
    }
    switch (message.well_known_type()) {
    case Descriptor::WELLKNOWNTYPE_TIMESTAMP:
        return timeFields<google::protobuf::Timestamp>(json, timestampForm);
    case Descriptor::WELLKNOWNTYPE_DURATION:
        return timeFields<google::protobuf::Duration>(json, durationForm);
    case Descriptor::WELLKNOWNTYPE_FIELDMASK:
        return maskFields(json);
    case Descriptor::WELLKNOWNTYPE_VALUE:
        return Json::object({{valueMember(json), json}});
    default:
        return message.field_count() == 1 ? MaybeJson(Json::object({{message.field(0)->name().c_str(), json}}))
                                          : std::nullopt;
    }
}

} // namespace topicscope::protobuf
