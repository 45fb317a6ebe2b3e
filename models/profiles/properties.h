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
/// Removes every entry of that lower-case key, and returns the last. Its key is empty if there was none.
Property takeLast(QList<Property>& properties, const QString& key);
/// Returns the options of the single login module in a `sasl.jaas.config`. An error never quotes the text.
Result<QMap<QString, QString>> parseJaas(const QString& text);

} // namespace topicscope
