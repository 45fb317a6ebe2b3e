#include "models/balance/json_fields.h"

#include "models/balance/snapshot.h"
#include "models/base/format.h"

namespace topicscope {

void JsonFields::refuse(const QString& fault)
{
    if (!m_error) {
        m_error = Error{ErrorKind::Storage, m_where + ": " + fault};
    }
}

QString JsonFields::text(const char* key)
{
    QString value = (*this)[key].toString();
    if (value.isEmpty()) {
        refuse(QString(R"("%1" must be a name.)").arg(key));
    }
    return value;
}

int JsonFields::id(const char* key)
{
    const int value = (*this)[key].toInt(-1);
    if (value < 0) {
        refuse(QString(R"("%1" must be a whole number of 0 or more.)").arg(key));
    }
    return value;
}

QJsonArray JsonFields::list(const char* key, qsizetype most)
{
    const QJsonValue value = (*this)[key];
    if (!value.isArray() || value.toArray().size() > most) {
        refuse(QString(R"("%1" must be a list of up to %2 entries.)").arg(key, format::count(most)));
        return {};
    }
    return value.toArray();
}

double JsonFields::amount(const char* key)
{
    // Far above any disk, and low enough for sums to be safe.
    constexpr double most = 1LL << 53;
    const QJsonValue value = (*this)[key];
    if (value.isNull() || value.isUndefined()) {
        return unknownNumber;
    }
    if (const double number = value.toDouble(-1); number >= 0 && number <= most) {
        return number;
    }
    refuse(QString(R"("%1" must be a number from 0 to 8 PiB, or null.)").arg(key));
    return unknownNumber;
}

std::int64_t JsonFields::bytes(const char* key)
{
    const double value = amount(key);
    return std::isnan(value) ? unknownSize : std::llround(value);
}

std::vector<int> JsonFields::brokers(const char* key, bool required)
{
    std::vector<int> ids;
    if (!required && (*this)[key].isUndefined()) {
        return ids;
    }
    for (const QJsonValue id : list(key, limits::plannedBrokers)) {
        if (id.toInt(-1) < 0 || contains(ids, id.toInt())) {
            refuse(QString(R"("%1" must be a list of broker ids without duplicates.)").arg(key));
        }
        ids.push_back(id.toInt());
    }
    if (required && ids.empty()) {
        refuse(QString(R"("%1" must name at least one broker.)").arg(key));
    }
    return ids;
}

QJsonArray idsToJson(const std::vector<int>& ids)
{
    QJsonArray array;
    std::ranges::copy(ids, std::back_inserter(array));
    return array;
}

} // namespace topicscope
