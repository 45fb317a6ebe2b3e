#include "models/lab/producer_options.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

template <int ProducerSettings::* field, int least, int most>
bool applyNumber(ProducerSettings& settings, const QString& value)
{
    bool isNumber = false;
    settings.*field = value.toInt(&isNumber);
    return isNumber && settings.*field >= least && settings.*field <= most;
}

} // namespace

const std::vector<ProducerOption>& producerOptions()
{
    static const std::vector<ProducerOption> all{
        {"batch.size", QString("1 to %1 bytes").arg(limits::batchBytes),
         applyNumber<&ProducerSettings::batchBytes, 1, limits::batchBytes>},
        {"linger.ms", QString("0 to %1").arg(limits::lingerMs),
         applyNumber<&ProducerSettings::lingerMs, 0, limits::lingerMs>},
        {"batch.num.messages", "1 to 1000000", applyNumber<&ProducerSettings::batchRecords, 1, 1'000'000>},
        {"acks", "0, 1 or all",
         [](ProducerSettings& settings, const QString& value) {
             return applyNumber<&ProducerSettings::acks, -1, 1>(settings, value == "all" ? "-1" : value);
         }},
        {"compression.type", "none, gzip, snappy, lz4 or zstd",
         [](ProducerSettings& settings, const QString& value) {
             settings.compression = value;
             return batchCodecNames.contains(value);
         }},
        {"enable.idempotence", "true or false",
         [](ProducerSettings& settings, const QString& value) {
             settings.idempotence = value == "true";
             return settings.idempotence || value == "false";
         }},
    };
    return all;
}

Result<QStringList> valuesOf(const ProducerOption& option, const SettingLists& settings)
{
    const QString list = settings.value(option.name);
    QStringList values = list.toLower().split(QRegularExpression("[,;\\s]+"), Qt::SkipEmptyParts);
    values.removeDuplicates();
    // "16,384" would otherwise be silently read as 16 and 384.
    const bool grouped = list.contains(QRegularExpression(R"((^|[^\d])\d{1,3},\d{3}\b)"));
    for (const QString& value : values) {
        if (ProducerSettings scratch; grouped || !option.apply(scratch, value)) {
            return invalid(QString("%1 takes %2, not '%3'.").arg(option.name, option.accepts, grouped ? list : value),
                           QString(list.contains(QRegularExpression(R"(\d[,.'_ ]\d{3})"))
                                       ? "Write numbers without separators. "
                                       : "") +
                               "To compare values, put a comma and a space between them.");
        }
    }
    return values.isEmpty() ? QStringList{""} : values;
}

Result<Batching> batchingOf(const Senders& senders)
{
    SettingLists lists = senders.settings;
    lists.insert(senders.predictedWith);
    QMap<QString, QString> first;
    for (const QString& name : routingSettingNames) {
        const auto values = valuesOf(*std::ranges::find(producerOptions(), name, &ProducerOption::name), lists);
        if (!values) {
            return Failure(values.error());
        }
        first[name] = values->front();
    }
    const auto number = [&](const QString& name) {
        return first[name].isEmpty() ? std::nullopt : std::optional(first[name].toInt());
    };
    return Batching{
        number("batch.size"), number("linger.ms"),
        static_cast<BatchCodec>(std::max<qsizetype>(batchCodecNames.indexOf(first["compression.type"]), 0))};
}

} // namespace topicscope
