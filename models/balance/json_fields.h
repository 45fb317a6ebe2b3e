#pragma once

#include "models/cluster/metadata.h"

#include <QJsonArray>
#include <QJsonObject>

namespace topicscope {

/// Takes checked values from one object of a plan or a snapshot, and keeps the first fault.
class JsonFields {
public:
    /// `where` names the object in errors, such as "plan.json, partition entry 3".
    JsonFields(const QJsonValue& object, QString where) : m_object(object.toObject()), m_where(std::move(where)) {}

    /// Each of these requires the field.
    QString text(const char* key);
    int id(const char* key);
    QJsonArray list(const char* key, qsizetype most);
    /// Each of these takes a missing field or null as unknown.
    double amount(const char* key);
    std::int64_t bytes(const char* key);
    /// A list of distinct broker ids.
    std::vector<int> brokers(const char* key, bool required);

    [[nodiscard]] QJsonValue operator[](const char* key) const { return m_object[QLatin1String(key)]; }
    void refuse(const QString& fault);
    [[nodiscard]] const std::optional<Error>& error() const { return m_error; }

private:
    const QJsonObject m_object;
    QString m_where;
    std::optional<Error> m_error;
};

QJsonArray idsToJson(const std::vector<int>& ids);

} // namespace topicscope
