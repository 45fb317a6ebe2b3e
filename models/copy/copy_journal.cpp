#include "models/copy/copy_journal.h"

#include "models/base/files.h"

#include <QFile>
#include <QJsonArray>
#include <QRegularExpression>

namespace topicscope {
namespace {

const JsonFormat copyFormat{"topicscope-copy", 1, 256 << 20};

QString storedMark(const LogMark& mark)
{
    return mark.isOffset() ? QString::number(mark.entry)
                           : QString("%1:%2:%3").arg(mark.ledger).arg(mark.entry).arg(mark.batchIndex);
}

QJsonArray storedSpans(const std::vector<MarkSpan>& spans)
{
    QJsonArray list;
    for (const auto& [first, last] : spans) {
        list.append(storedMark(first) + ".." + storedMark(last));
    }
    return list;
}

std::optional<std::vector<MarkSpan>> spansIn(const QJsonValue& list)
{
    static const QString mark = R"((?:(\d+):)?(-?\d+)(?::(-?\d+))?)";
    static const QRegularExpression form(QRegularExpression::anchoredPattern(mark + R"(\.\.)" + mark));
    std::vector<MarkSpan> spans;
    for (const QJsonValue each : list.toArray()) {
        const auto parts = form.match(each.toString());
        if (!parts.hasMatch()) {
            return std::nullopt;
        }
        const auto markAt = [&](int group) {
            const std::int64_t entry = parts.captured(group + 1).toLongLong();
            return parts.capturedLength(group) == 0
                       ? LogMark::ofOffset(entry)
                       : LogMark{parts.captured(group).toLongLong(), entry, parts.captured(group + 2).toInt()};
        };
        spans.push_back({markAt(1), markAt(4)});
    }
    return list.isArray() ? std::optional(spans) : std::nullopt;
}

} // namespace

Result<std::optional<CopyProgress>> readCopyJournal(const QString& path)
{
    if (!QFile::exists(path)) {
        return std::nullopt;
    }
    return copyFormat.read(path).and_then([&](const QJsonObject& content) -> Result<std::optional<CopyProgress>> {
        const auto damaged = fail(ErrorKind::Storage, QString("%1 is damaged.").arg(path),
                                  "A partition's ranges cannot be read.", "The copy can only start over.");
        const bool killed = content["under_way"].toBool();
        CopyProgress progress{.tried = content["tried"].toInteger(),
                              .wasKilled = killed || content["was_killed"].toBool()};
        progress.placement = content["placement"].toString();
        progress.alterations = content["alterations"].toString();
        for (const QJsonValue each : content["destinations"].toArray()) {
            progress.destinationIds[each["topic"].toString()] = each["topic_id"].toString();
        }
        progress.gaps = content["gaps"].toVariant().toStringList();
        for (const QJsonValue each : content["partitions"].toArray()) {
            const auto untried = spansIn(each["untried"]);
            const auto owed = spansIn(each["owed"]);
            const auto doubtful = spansIn(each["doubtful"]);
            if (!untried || untried->size() != 1 || !owed || !doubtful) {
                return damaged;
            }
            const QJsonArray oldest = each["oldest"].toArray();
            PartitionProgress partition{each["topic_id"].toString(), untried->front(), {}, *owed, *doubtful};
            if (oldest.size() == 3) {
                partition.oldest = {oldest[0].toInteger(), oldest[1].toInteger(), oldest[2].toInt()};
            }
            if (killed) {
                std::ranges::copy(partition.remaining(), std::back_inserter(partition.doubtful));
            }
            progress.partitions[{each["topic"].toString(), each["partition"].toInt()}] = std::move(partition);
        }
        return progress.partitions.empty() ? damaged : Result<std::optional<CopyProgress>>(progress);
    });
}

Result<> writeCopyJournal(const QString& path, const CopyProgress& progress)
{
    QJsonArray partitions;
    for (const auto& [place, partition] : progress.partitions) {
        QJsonObject stored{{"topic", place.topic},
                           {"partition", place.partition},
                           {"topic_id", partition.topicId},
                           {"untried", storedSpans({partition.untried})},
                           {"owed", storedSpans(partition.owed)},
                           {"doubtful", storedSpans(partition.doubtful)}};
        if (const RecordAge& oldest = partition.oldest; oldest != RecordAge()) {
            stored["oldest"] = QJsonArray{qint64{oldest.timestamp}, qint64{oldest.offset}, oldest.batchIndex};
        }
        partitions.append(stored);
    }
    QJsonArray destinations;
    for (const auto& [topic, id] : progress.destinationIds.asKeyValueRange()) {
        destinations.append(QJsonObject{{"topic", topic}, {"topic_id", id}});
    }
    return copyFormat.write(path, {{"tried", qint64{progress.tried}},
                                   {"under_way", progress.underWay},
                                   {"was_killed", progress.wasKilled},
                                   {"placement", progress.placement},
                                   {"alterations", progress.alterations},
                                   {"destinations", destinations},
                                   {"gaps", QJsonArray::fromStringList(progress.gaps)},
                                   {"partitions", partitions}});
}

} // namespace topicscope
