#include "models/cluster/configs.h"

#include "models/cluster/config_units.h"

namespace topicscope {

Result<QMap<QString, QString>> parseConfigs(const QStringList& entries)
{
    QMap<QString, QString> configs;
    for (const QString& entry : entries) {
        if (entry.trimmed().isEmpty()) {
            continue;
        }
        const QString key = entry.section('=', 0, 0).trimmed();
        if (!entry.contains('=') || key.isEmpty()) {
            return fail(ErrorKind::InvalidInput, QString("The config '%1' is not of the form key=value.").arg(entry));
        }
        if (configs.contains(key)) {
            return fail(ErrorKind::InvalidInput, QString("The config '%1' is given twice.").arg(key));
        }
        const auto value = parseConfigValue(key, entry.section('=', 1));
        if (!value) {
            return Failure(value.error());
        }
        configs.insert(key, *value);
    }
    return configs;
}

} // namespace topicscope
