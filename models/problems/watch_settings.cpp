#include "models/problems/watch_settings.h"

#include "models/base/files.h"
#include "models/base/format.h"
#include "models/cluster/config_units.h"

#include <QFile>
#include <QJsonArray>

namespace topicscope {
namespace {

const JsonFormat watchFormat{"topicscope-watch", 1, 4 << 20};
const QStringList thresholdKindIds{"lag", "lag-seconds", "rate-above", "rate-below"};
/// A made-up config name. Its ".ms" suffix makes the config parser treat the value as a duration.
const QString durationKey = "lag.ms";

Result<WatchSettings> settingsOf(const QJsonObject& json, const QString& path)
{
    const auto wrong = [&](const QString& detail) {
        return fail(ErrorKind::Storage, QString("%1 contains an invalid value.").arg(path), detail);
    };
    WatchSettings settings;
    for (const auto& [name, type] : {std::pair{"muted", QJsonValue::Object},
                                     {"thresholds", QJsonValue::Array},
                                     {"disk_percent", QJsonValue::Double},
                                     {"notifications", QJsonValue::Bool},
                                     {"history", QJsonValue::Bool},
                                     {"history_mib", QJsonValue::Double}}) {
        if (json.contains(name) && json[name].type() != type) {
            return wrong(QString(R"("%1" has the wrong type.)").arg(name));
        }
    }
    const QJsonObject muted = json["muted"].toObject();
    for (auto each = muted.begin(); each != muted.end(); ++each) {
        settings.muted.insert(each.key(), each.value().toString());
    }
    for (const QJsonValue each : json["thresholds"].toArray()) {
        const qsizetype kind = thresholdKindIds.indexOf(each["kind"].toString());
        if (kind < 0 || each["pattern"].toString().isEmpty() || each["value"].toDouble(-1) < 0) {
            return wrong(QString(R"(Threshold %1 needs a "pattern", a "value" of 0 or more, and a "kind": %2.)")
                             .arg(QString::number(settings.thresholds.size() + 1), thresholdKindIds.join(", ")));
        }
        settings.thresholds.push_back(
            {static_cast<Threshold::Kind>(kind), each["pattern"].toString(), each["value"].toDouble()});
    }
    settings.diskPercent = json.contains("disk_percent") ? json["disk_percent"].toInt() : settings.diskPercent;
    settings.historyMiB = json.contains("history_mib") ? json["history_mib"].toInt() : settings.historyMiB;
    settings.notifications = json["notifications"].toBool(settings.notifications);
    settings.history = json["history"].toBool(settings.history);
    if (settings.diskPercent < 1 || settings.diskPercent > 100) {
        return wrong(R"("disk_percent" must be a whole number from 1 to 100.)");
    }
    if (settings.historyMiB < limits::leastHistoryMiB || settings.historyMiB > limits::mostHistoryMiB) {
        return wrong(QString(R"("history_mib" must be a whole number from %1 to %2.)")
                         .arg(limits::leastHistoryMiB)
                         .arg(limits::mostHistoryMiB));
    }
    if (std::ssize(settings.thresholds) > limits::thresholds) {
        return wrong(QString("The limit is %1 thresholds.").arg(limits::thresholds));
    }
    return settings;
}

QJsonObject jsonOf(const WatchSettings& settings)
{
    QJsonObject muted;
    for (const auto& [key, statement] : settings.muted.asKeyValueRange()) {
        muted[key] = statement;
    }
    QJsonArray thresholds;
    for (const Threshold& each : settings.thresholds) {
        thresholds.append(QJsonObject{
            {"kind", thresholdKindIds[static_cast<int>(each.kind)]}, {"pattern", each.pattern}, {"value", each.value}});
    }
    return {{"muted", muted},
            {"thresholds", thresholds},
            {"disk_percent", settings.diskPercent},
            {"notifications", settings.notifications},
            {"history", settings.history},
            {"history_mib", settings.historyMiB}};
}

} // namespace

bool Threshold::matches(const QString& name) const
{
    // Qt's wildcards give a meaning to / and [, which names may hold.
    const QList<QStringView> parts = QStringView(pattern).split(u'*');
    if (parts.size() == 1 || !name.startsWith(parts.front())) {
        return name == pattern;
    }
    qsizetype matched = parts.front().size();
    for (const QStringView part : parts.sliced(1, parts.size() - 2)) {
        const qsizetype found = name.indexOf(part, matched);
        if (found < 0) {
            return false;
        }
        matched = found + part.size();
    }
    return QStringView(name).sliced(matched).endsWith(parts.back());
}

QString Threshold::id() const
{
    return thresholdKindIds[static_cast<int>(kind)] + '=' + QString::number(value, 'g', 15);
}

QString Threshold::valueText() const
{
    return kind == Kind::LagSeconds ? configInUnits(durationKey, QString::number(std::llround(value * 1000)))
                                    : QString::number(value, 'g', 15);
}

Result<Threshold> Threshold::parse(Kind kind, const QString& pattern, const QString& value)
{
    if (pattern.trimmed().isEmpty()) {
        return invalid("A threshold needs a topic or group name.", "Use * to match every name.");
    }
    const QString number = format::plainNumber(value.trimmed());
    if (kind != Kind::LagSeconds) {
        return number.isEmpty() || number.toDouble() < 0
                   ? invalid(QString("'%1' is not a number of 0 or more.").arg(value.left(40)))
                   : Result<Threshold>({kind, pattern.trimmed(), number.toDouble()});
    }
    const auto ms = parseConfigValue(durationKey, value);
    if (!ms || !number.isEmpty()) {
        return invalid(QString("'%1' is not a duration.").arg(value.left(40)),
                       "Write it with its unit, such as 5 min.");
    }
    return Threshold{kind, pattern.trimmed(), ms->toDouble() / 1000};
}

Result<WatchSettings> WatchSettings::load(const QString& path)
{
    if (!QFile::exists(path)) {
        return WatchSettings();
    }
    return watchFormat.read(path).and_then([&](const QJsonObject& json) { return settingsOf(json, path); });
}

Result<WatchSettings> WatchSettings::update(const QString& path, const std::function<void(WatchSettings&)>& change)
{
    WatchSettings settings;
    const auto rewrite = [&] {
        return load(path).and_then([&](const WatchSettings& stored) {
            change(settings = stored);
            return watchFormat.write(path, jsonOf(settings));
        });
    };
    return whileLocked(path, rewrite).map([&] { return settings; });
}

} // namespace topicscope
