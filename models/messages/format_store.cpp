#include "models/messages/format_store.h"

#include "models/base/files.h"

#include <QFile>
#include <QJsonObject>
#include <QStandardPaths>

namespace topicscope {
namespace {

const JsonFormat fileFormat{"topicscope-formats", 2, 16 << 20};

Result<FormatChoice> fromJson(const QJsonValue& json, const QString& path)
{
    const QString name = json["format"].toString("auto");
    const auto index = formatNames.indexOf(name.toLower());
    if (index < 0) {
        return fail(ErrorKind::Storage, QString("%1 is damaged.").arg(path),
                    QString("There is no format '%1'.").arg(name));
    }
    return FormatChoice{static_cast<Format>(index), json["schema_file"].toString(), json["message"].toString(),
                        json["subject"].toString()};
}

QJsonObject toJson(const FormatChoice& choice)
{
    return {{"format", formatNames[static_cast<int>(choice.format)]},
            {"schema_file", choice.schemaFile},
            {"message", choice.message},
            {"subject", choice.subject}};
}

Result<QJsonObject> readClusters(const QString& path)
{
    if (!QFile::exists(path)) {
        return QJsonObject();
    }
    return fileFormat.read(path).and_then([&](const QJsonObject& content) -> Result<QJsonObject> {
        if (!content["clusters"].isObject()) {
            return fail(ErrorKind::Storage, QString("%1 is damaged.").arg(path), R"(It has no "clusters" object.)");
        }
        return content["clusters"].toObject();
    });
}

} // namespace

FormatStore::FormatStore(QString cluster, QString path) : m_cluster(std::move(cluster)), m_path(std::move(path)) {}

QString FormatStore::defaultPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/topicscope/formats.json";
}

std::function<TopicFormats(const QString&)> FormatStore::chosenOrKept(const TopicFormats& chosen,
                                                                      const QHash<QString, TopicFormats>& kept)
{
    return [chosen, kept](const QString& topic) {
        return TopicFormats{chosen.key.format == Format::Auto ? kept[topic].key : chosen.key,
                            chosen.value.format == Format::Auto ? kept[topic].value : chosen.value};
    };
}

Result<QHash<QString, TopicFormats>> FormatStore::load() const
{
    return readClusters(m_path).and_then([this](const QJsonObject& clusters) -> Result<QHash<QString, TopicFormats>> {
        QHash<QString, TopicFormats> formats;
        const QJsonObject topics = clusters[m_cluster].toObject();
        for (const QString& topic : topics.keys()) {
            const auto key = fromJson(topics[topic]["key"], m_path);
            const auto value = fromJson(topics[topic]["value"], m_path);
            if (const auto error = firstError(key, value)) {
                return Failure(*error);
            }
            formats[topic] = {*key, *value};
        }
        return formats;
    });
}

Result<> FormatStore::save(const QString& topic, const TopicFormats& formats) const
{
    return whileLocked(m_path, [&] {
        return readClusters(m_path).and_then([&](QJsonObject clusters) {
            QJsonObject topics = clusters[m_cluster].toObject();
            topics[topic] = QJsonObject{{"key", toJson(formats.key)}, {"value", toJson(formats.value)}};
            clusters[m_cluster] = topics;
            return fileFormat.write(m_path, {{"clusters", clusters}});
        });
    });
}

} // namespace topicscope
