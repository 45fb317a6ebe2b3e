#include "models/base/files.h"
#include "models/copy/copy.h"

#include <QCryptographicHash>
#include <QDataStream>

namespace topicscope {

QString CopyRequest::title() const
{
    const QString from = scan.topics.name.isEmpty() ? "several topics" : shortName(scan.topics.name);
    return isRedrive() ? "Redrive " + from : QString("Copy %1 to %2").arg(from, shortName(topic));
}

QString CopyRequest::placement() const
{
    if (keepPartitions || (isRedrive() && !partitioner)) {
        return keepPartitions ? "the same partition" : "the original partition";
    }
    return partitioner ? partitioner->id : destination.cluster->dialect().producers().defaultPartitioner;
}

QString CopyRequest::alterations() const
{
    return QString(newTimestamps ? "new timestamps" : "kept timestamps") +
           (translateSchemaIds ? ", translated schema ids" : "") +
           (droppedHeaders.isEmpty() ? "" : ", without " + droppedHeaders.join(" and "));
}

/// Named after what is chosen and where it goes.
QString CopyRequest::journalPath() const
{
    QByteArray identity;
    QDataStream stream(&identity, QIODevice::WriteOnly);
    stream.setVersion(QDataStream::Qt_6_0);
    const Query& query = scan.query;
    stream << source.servers << destination.servers;
    for (const QString& text :
         {topic, scan.topics.name, scan.topics.include, scan.topics.exclude, query.text, query.regex,
          query.key.value_or(""), query.header, query.where, scan.start.id ? scan.start.id->text() : QString()}) {
        stream << text.toStdString().c_str();
    }
    stream << scan.partitions << static_cast<int>(scan.start.kind) << qint64{scan.start.value}
           << qint64{scan.untilMs.value_or(-1)} << qint64{scan.maxMatches.value_or(-1)}
           << static_cast<int>(scan.isolation) << scan.latestOfEachKey << query.ignoreCase << query.unreadable
           << query.key.has_value();
    for (const auto& [exception, original] : letterGroups) {
        stream << qUtf8Printable(exception) << qUtf8Printable(original);
    }
    for (const auto& record : records) {
        stream << record->topic << record->partition << qint64{record->offset} << record->id.batchIndex;
    }
    return stateFolder() + "/copies/" +
           QCryptographicHash::hash(identity, QCryptographicHash::Sha256).toHex().left(16) + ".json";
}

} // namespace topicscope
