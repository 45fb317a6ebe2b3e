#include "models/base/bytes.h"
#include "models/formats/avro.h"
#include "models/formats/decimal.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QUuid>
#include <QtEndian>

#include <openssl/bn.h>

#include <algorithm>
#include <array>
#include <memory>

namespace topicscope::avro {
namespace {

using BigNumber = std::unique_ptr<BIGNUM, decltype(&BN_free)>;

constexpr int mostDecimalDigits = 2000;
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

/// Turns a negative number's two's complement into its magnitude, and back.
void negate(std::string& bytes)
{
    bool carry = true;
    std::for_each(bytes.rbegin(), bytes.rend(), [&carry](char& byte) {
        byte = static_cast<char>(~byte + (carry ? 1 : 0));
        carry &= byte == 0;
    });
}

std::string decimalText(std::string bytes, size_t scale)
{
    const bool negative = (bytes.front() & 0x80) != 0;
    if (negative) {
        negate(bytes);
    }
    const BigNumber number(
        BN_bin2bn(reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()), nullptr),
        BN_free);
    char* printed = BN_bn2dec(number.get());
    std::string digits = printed;
    // OPENSSL_free would put this file's path in the program.
    CRYPTO_free(printed, nullptr, 0);
    if (scale > 0) {
        digits.insert(0, scale + 1 - std::min(digits.size(), scale + 1), '0');
        digits.insert(digits.size() - scale, 1, '.');
    }
    return negative ? '-' + digits : digits;
}

std::optional<std::string> decimalBytes(const Type& type, std::string_view text)
{
    const auto decimal = Decimal::parse(text);
    const std::int64_t length = decimal && !decimal->digits.empty() ? decimal->point + type.scale : 0;
    // Rounding would alter the user's number.
    if (!decimal || length < std::ssize(decimal->digits) || length > std::min(type.precision, mostDecimalDigits)) {
        return std::nullopt;
    }
    BIGNUM* parsed = nullptr;
    BN_dec2bn(&parsed, ('0' + decimal->digits + std::string(length - decimal->digits.size(), '0')).c_str());
    const BigNumber number(parsed, BN_free);
    std::string bytes(std::max(BN_num_bytes(parsed) + 1, type.size), '\0');
    BN_bn2binpad(parsed, reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
    if (decimal->negative) {
        negate(bytes);
    }
    while (std::ssize(bytes) > std::max(type.size, 1) && bytes[0] == ((bytes[1] & 0x80) != 0 ? '\xff' : '\0')) {
        bytes.erase(0, 1);
    }
    return bytes;
}

} // namespace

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
    if (type.logicalType == "decimal" && !bytes.empty() && bytes.size() < mostDecimalDigits &&
        type.scale <= mostDecimalDigits) {
        return decimalText(std::string(bytes), type.scale);
    }
    if (type.logicalType == "uuid" && type.size == 16) {
        return quoted(QUuid::fromRfc4122(bytes).toString(QUuid::WithoutBraces));
    }
    if (type.logicalType == "duration" && type.size == 12) {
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
        return decimalBytes(type, value.text);
    }
    if (type.logicalType == "uuid") {
        return fromHex(toText(value.text).remove('-').toStdString()).value_or("");
    }
    if (type.logicalType != "duration") {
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
