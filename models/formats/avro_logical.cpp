#include "models/base/bytes.h"
#include "models/formats/avro.h"
#include "models/formats/marks.h"
#include "models/formats/numbers.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QUuid>
#include <QtEndian>

#include <algorithm>
#include <array>

namespace topicscope::avro {
namespace {

constexpr std::array durationParts{"months", "days", "milliseconds"};
const QDate epoch(1970, 1, 1);

/// A time of day or a timestamp.
struct TimeUnit {
    int digits = 0;
    std::int64_t perSecond = 1;
    bool ofDay = false;
    bool local = false;
};

std::optional<TimeUnit> timeUnitOf(std::string_view name)
{
    if (!name.starts_with("time") && !name.starts_with("local-timestamp")) {
        return std::nullopt;
    }
    for (auto [suffix, unit] :
         {std::pair{"-millis", TimeUnit{3, 1000}}, {"-micros", {6, 1'000'000}}, {"-nanos", {9, 1'000'000'000}}}) {
        if (name.ends_with(suffix)) {
            return TimeUnit{unit.digits, unit.perSecond, name.starts_with("time-"), name.starts_with("local-")};
        }
    }
    return std::nullopt;
}

std::string quoted(const QString& text)
{
    return '"' + text.toStdString() + '"';
}

/// Debezium's timestamps come from columns without a zone.
std::string_view avroNameOf(std::string_view connectName)
{
    static const std::map<std::string_view, std::string_view> names{
        {"org.apache.kafka.connect.data.Decimal", "decimal"},
        {"org.apache.kafka.connect.data.Date", "date"},
        {"org.apache.kafka.connect.data.Time", "time-millis"},
        {"org.apache.kafka.connect.data.Timestamp", "timestamp-millis"},
        {"io.debezium.time.Date", "date"},
        {"io.debezium.time.Time", "time-millis"},
        {"io.debezium.time.MicroTime", "time-micros"},
        {"io.debezium.time.NanoTime", "time-nanos"},
        {"io.debezium.time.Timestamp", "local-timestamp-millis"},
        {"io.debezium.time.MicroTimestamp", "local-timestamp-micros"},
        {"io.debezium.time.NanoTimestamp", "local-timestamp-nanos"},
        {"io.debezium.data.VariableScaleDecimal", variableDecimal}};
    const auto found = names.find(connectName);
    return found == names.end() ? std::string_view() : found->second;
}

bool suits(const Type& type, std::string_view logical)
{
    using Kind = Type::Kind;
    switch (type.kind) {
    case Kind::Int:
    case Kind::Long:
        return logical == "date" || timeUnitOf(logical);
    case Kind::Bytes:
        return logical == "decimal";
    case Kind::Fixed:
        return logical == "decimal" || (logical == "uuid" && type.size == 16) ||
               (logical == "duration" && type.size == 12);
    case Kind::Record:
        return logical == variableDecimal && type.members.size() == 2 && type.members[0].type->kind == Kind::Int &&
               type.members[1].type->kind == Kind::Bytes;
    default:
        return false;
    }
}

} // namespace

void setLogicalType(Type& type, std::string_view declared, std::string_view connectName, const Json* parameters)
{
    const std::string_view logical = declared.empty() ? avroNameOf(connectName) : declared;
    type.logicalType = suits(type, logical) ? logical : "";
    type.uuidText = type.kind == Type::Kind::String && logical == "uuid";
    // Connect leaves out the attribute for a scale that Avro forbids, such as a negative one.
    if (parameters && type.scale == 0) {
        type.scale = borrowed(parameters->textOf("scale")).toInt();
    }
}

std::optional<std::string> logicalJson(const Type& type, std::int64_t number)
{
    // ISO 8601 cannot express years after 9999, so such values stay numbers.
    if (type.logicalType == "date") {
        const QString date =
            epoch.addDays(std::clamp<std::int64_t>(number, INT32_MIN, INT32_MAX)).toString(Qt::ISODate);
        return date.isEmpty() ? std::nullopt : std::optional(quoted(date));
    }
    const auto unit = timeUnitOf(type.logicalType);
    if (!unit) {
        return std::nullopt;
    }
    const std::int64_t fraction = (number % unit->perSecond + unit->perSecond) % unit->perSecond;
    const std::int64_t seconds = number / unit->perSecond - (number % unit->perSecond < 0 ? 1 : 0);
    const QString whole = QDateTime::fromSecsSinceEpoch(seconds, Qt::UTC).toString(Qt::ISODate);
    if (whole.isEmpty() || (unit->ofDay && !whole.startsWith("1970-01-01"))) {
        return std::nullopt;
    }
    return quoted(whole.chopped(1).mid(unit->ofDay ? 11 : 0) + '.' +
                  QString::number(fraction).rightJustified(unit->digits, '0') +
                  (unit->ofDay || unit->local ? "" : "Z"));
}

std::optional<std::int64_t> logicalNumber(const Type& type, std::string_view text)
{
    if (type.logicalType == "date") {
        const QDate date = QDate::fromString(toText(text), "yyyy-MM-dd");
        return date.isValid() ? std::optional(epoch.daysTo(date)) : std::nullopt;
    }
    const auto unit = timeUnitOf(type.logicalType);
    if (!unit) {
        return std::nullopt;
    }
    static const QRegularExpression form(R"(^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)?$)");
    const auto parts = form.match((unit->ofDay ? "1970-01-01T" : "") + toText(text));
    const bool zoned = parts.capturedLength(4) > 0;
    const QDateTime time = QDateTime::fromString(
        parts.captured(1) + 'T' + parts.captured(2) + (zoned ? parts.captured(4) : "Z"), Qt::ISODate);
    if (!time.isValid() || parts.capturedLength(3) > unit->digits || zoned == (unit->ofDay || unit->local)) {
        return std::nullopt;
    }
    const __int128_t number = __int128_t{time.toSecsSinceEpoch()} * unit->perSecond +
                              parts.captured(3).leftJustified(unit->digits, '0').toLongLong();
    return number == static_cast<std::int64_t>(number) ? std::optional(static_cast<std::int64_t>(number))
                                                       : std::nullopt;
}

std::optional<std::string> logicalJson(const Type& type, std::string_view bytes)
{
    if (type.logicalType == "decimal") {
        return scaledText(bytes, type.scale);
    }
    if (type.logicalType == "uuid") {
        return quoted(QUuid::fromRfc4122(bytes).toString(QUuid::WithoutBraces));
    }
    if (type.logicalType == "duration") {
        Json duration{Json::Kind::Object};
        for (const char* part : durationParts) {
            duration.items.push_back({Json::Kind::Number,
                                      std::to_string(qFromLittleEndian<quint32>(&bytes[4 * duration.items.size()])),
                                      part});
        }
        return duration.compact();
    }
    return std::nullopt;
}

std::optional<std::string> logicalBytes(const Type& type, const Json& value)
{
    if (type.logicalType == "decimal") {
        const Json* overlong = markContent(value, "$decimal");
        return overlong ? unscaledBytes(overlong->text, type.scale, 0, type.size)
                        : unscaledBytes(value.text, type.scale, type.precision, type.size);
    }
    if (type.logicalType == "uuid") {
        return fromHex(toText(value.text).remove('-').toStdString()).value_or("");
    }
    if (type.logicalType != "duration" || value.items.size() != durationParts.size()) {
        return std::nullopt;
    }
    std::string bytes;
    for (const char* part : durationParts) {
        bool valid = false;
        const quint32 number = qToLittleEndian(borrowed(value.textOf(part)).toUInt(&valid));
        bytes.append(reinterpret_cast<const char*>(&number), valid ? sizeof number : 0);
    }
    return bytes;
}

} // namespace topicscope::avro
