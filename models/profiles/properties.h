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

/// Parses Java's syntax, with its escapes and continued lines. Values are trimmed, as Kafka trims them.
Result<QList<Property>> parseJavaProperties(const QString& text);
/// Parses kcat's syntax: `key=value`, with no escapes.
QList<Property> parsePlainProperties(const QString& text);
/// Returns the options of the single login module in a `sasl.jaas.config`. An error never quotes the text.
Result<QMap<QString, QString>> parseJaas(const QString& text);

} // namespace topicscope
