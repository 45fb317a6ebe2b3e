#pragma once

#include "models/base/error.h"

#include <QList>
#include <QMap>

namespace topicscope {

struct Property {
    QString key;
    QString value;
    int line = 0;
};

/// Java's syntax, with its escapes and continued lines. Values are trimmed, as Kafka trims them.
Result<QList<Property>> parseJavaProperties(const QString& text);
/// kcat's: `key=value`, and a backslash is a backslash.
QList<Property> parsePlainProperties(const QString& text);
/// The options of the one login module in a `sasl.jaas.config`. An error never repeats the text.
Result<QMap<QString, QString>> parseJaas(const QString& text);

} // namespace topicscope
