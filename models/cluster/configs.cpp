#include "models/cluster/configs.h"

#include "models/cluster/config_units.h"

#include <QRegularExpression>

namespace topicscope {

std::vector<Result<>> ConfigEditor::checkConfigs(const std::vector<ConfigUpdate>& updates, std::stop_token /*stop*/)
{
    return std::vector<Result<>>(updates.size());
}

Result<QString> ConfigEditor::parseValue(const QString& key, const QString& typed) const
{
    return parseConfigValue(key, typed);
}

QString ConfigEditor::valueHint(const QString& key) const
{
    return (configPurpose(key) + ' ' + configUnitHint(key)).trimmed();
}

bool isSecretKey(const QString& key)
{
    static const QRegularExpression secretKey(
        R"(passw|passphrase|(\b|_)(pass|pwd|pw)(\b|_)|secret|jaas|token|credential|user\.info|authorization|(api|private|access).?key|\.key$)",
        QRegularExpression::CaseInsensitiveOption);
    return key.contains(secretKey);
}

const ConfigEntry* findConfig(const Configs& configs, const QString& key)
{
    const auto found = std::ranges::find(configs, key, &ConfigEntry::name);
    return found == configs.end() ? nullptr : &*found;
}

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
