#include "models/cluster/quotas.h"

#include <QUrl>

namespace topicscope {

QString QuotaEntity::name() const
{
    QStringList encoded;
    for (const auto& [type, value] : parts) {
        encoded.append(value ? type + '=' + QUrl::toPercentEncoding(*value) : type);
    }
    return encoded.join(',');
}

QuotaEntity QuotaEntity::named(const QString& name)
{
    QuotaEntity entity;
    for (const QString& part : name.split(',', Qt::SkipEmptyParts)) {
        auto& value = entity.parts[part.section('=', 0, 0)];
        if (part.contains('=')) {
            value = QUrl::fromPercentEncoding(part.section('=', 1).toUtf8());
        }
    }
    return entity;
}

QString QuotaEntity::text() const
{
    QStringList words;
    for (const auto& [type, value] : parts) {
        const QString noun = type == "ip" ? "IP address" : QString(type).replace('-', ' ');
        // The map has the client id before the user.
        words.prepend(value ? noun + ' ' + *value : "the default " + noun);
    }
    return words.join(" with ");
}

} // namespace topicscope
