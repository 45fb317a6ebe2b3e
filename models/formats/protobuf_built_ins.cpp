#include "models/formats/protobuf.h"

#include <QStringList>

namespace topicscope::protobuf {
namespace {

/// The members are separated by commas, and numbered in their order.
QString definition(const QString& kind, const QString& name, const QString& members)
{
    QString text = kind + ' ' + name + " {";
    int number = kind == "enum" ? 0 : 1;
    for (const QString& member : members.split(", ")) {
        text += QString(" %1 = %2;").arg(member).arg(number++);
    }
    return text + " }\n";
}

QString messageOf(const QString& name, const QString& fields)
{
    return definition("message", name, fields);
}

QString importOf(const QString& wellKnown)
{
    return QString("import \"google/protobuf/%1.proto\";\n").arg(wellKnown);
}

/// Only the names, types and numbers of the fields, which is all that decoding needs.
QMap<QString, QString> builtInDefinitions()
{
    return {
        // Its options do not affect the bytes, and are dropped from the schemas that use them.
        {"confluent/meta", messageOf("Meta", "string doc, map<string,string> params, repeated string tags")},
        {"confluent/type/decimal", messageOf("Decimal", "bytes value, uint32 precision, int32 scale")},
        {"confluent/type/variant", messageOf("Variant", "bytes metadata, bytes value")},
        {"google/type/calendar_period",
         definition("enum", "CalendarPeriod",
                    "CALENDAR_PERIOD_UNSPECIFIED, DAY, WEEK, FORTNIGHT, MONTH, QUARTER, HALF, YEAR")},
        {"google/type/color",
         importOf("wrappers") +
             messageOf("Color", "float red, float green, float blue, google.protobuf.FloatValue alpha")},
        {"google/type/date", messageOf("Date", "int32 year, int32 month, int32 day")},
        {"google/type/datetime",
         importOf("duration") +
             messageOf("DateTime", "int32 year, int32 month, int32 day, int32 hours, int32 minutes, int32 seconds, "
                                   "int32 nanos, google.protobuf.Duration utc_offset, TimeZone time_zone") +
             messageOf("TimeZone", "string id, string version")},
        {"google/type/dayofweek",
         definition("enum", "DayOfWeek",
                    "DAY_OF_WEEK_UNSPECIFIED, MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY")},
        {"google/type/decimal", messageOf("Decimal", "string value")},
        {"google/type/expr", messageOf("Expr", "string expression, string title, string description, string location")},
        {"google/type/fraction", messageOf("Fraction", "int64 numerator, int64 denominator")},
        {"google/type/interval",
         importOf("timestamp") +
             messageOf("Interval", "google.protobuf.Timestamp start_time, google.protobuf.Timestamp end_time")},
        {"google/type/latlng", messageOf("LatLng", "double latitude, double longitude")},
        {"google/type/money", messageOf("Money", "string currency_code, int64 units, int32 nanos")},
        {"google/type/month", definition("enum", "Month",
                                         "MONTH_UNSPECIFIED, JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE, JULY, AUGUST, "
                                         "SEPTEMBER, OCTOBER, NOVEMBER, DECEMBER")},
        {"google/type/phone_number",
         "message PhoneNumber { " + messageOf("ShortCode", "string region_code, string number") +
             "oneof kind { string e164_number = 1; ShortCode short_code = 2; } string extension = 3; }"},
        {"google/type/postal_address",
         messageOf("PostalAddress",
                   "int32 revision, string region_code, string language_code, string postal_code, string sorting_code, "
                   "string administrative_area, string locality, string sublocality, repeated string address_lines, "
                   "repeated string recipients, string organization")},
        {"google/type/quaternion", messageOf("Quaternion", "double x, double y, double z, double w")},
        {"google/type/timeofday", messageOf("TimeOfDay", "int32 hours, int32 minutes, int32 seconds, int32 nanos")}};
}

} // namespace

std::string builtInFile(const std::string& name)
{
    static const QMap<QString, QString> definitions = builtInDefinitions();
    const QString stem = QString::fromStdString(name).section(".proto", 0, 0);
    if (!definitions.contains(stem)) {
        return {};
    }
    return QString("syntax = \"proto3\";\npackage %1;\n%2")
        .arg(stem.section('/', 0, -2).replace('/', '.'), definitions[stem])
        .toStdString();
}

} // namespace topicscope::protobuf
