#include "models/tables/producer_table.h"

namespace topicscope {
namespace {

template <class Measure>
Column<ProducerRow> producerFigure(const QString& title, int width, Measure measure, QString (*shown)(double),
                                   const QString& tip)
{
    const auto number = [measure](const ProducerRow& row) { return std::invoke(measure, *row.producer); };
    return {title, width, [number, shown](const ProducerRow& row) { return Cell{shown(number(row))}; }, number, tip};
}

Cell codecCell(const ProducerRow& row)
{
    if (row.producer->recordsByCodec.size() > 1) {
        QStringList shares;
        for (const auto& [codec, records] : row.producer->recordsByCodec) {
            shares.insert(codec == row.producer->codec ? 0 : shares.size(),
                          batchCodecNames[static_cast<int>(codec)] + ' ' +
                              format::percent(records / row.producer->records));
        }
        return {shares.join(", ")};
    }
    const QString& codec = batchCodecNames[static_cast<int>(row.producer->codec)];
    if (row.producer->codec == BatchCodec::None) {
        return {codec, Tone::Muted};
    }
    return {QString("%1, %2×").arg(codec, QString::number(row.producer->compressionRatio(), 'f', 1))};
}

} // namespace

std::vector<Column<ProducerRow>> producerColumns()
{
    using Row = ProducerRow;
    return {
        {.title = "Producer id",
         .width = 12,
         .cell = [](const Row& row) { return Cell{row.key()}; },
         .number = [](const Row& row) { return static_cast<double>(row.producer->id); },
         .tip = "A producer gets a new id each time it starts. Producers without idempotence have no id, so they share "
                "one row.",
         .isId = true},
        {"Share", 9,
         [](const Row& row) { return Cell{.text = format::percent(row.producer->share), .bar = row.producer->share}; },
         [](const Row& row) { return row.producer->share; }, "The producer's share of the topic's records."},
        countColumn<Row>("Records", 11, [](const Row& row) { return std::llround(row.producer->records); }),
        textColumn<Row>(
            "Partitions", -10, [](const Row& row) { return format::ranges(row.producer->partitions); },
            "The partitions that the producer writes to."),
        producerFigure("Records/batch", 14, &SampledProducer::recordsPerBatch, format::rate,
                       "The average number of records in a batch."),
        producerFigure("Bytes/batch", 12, &SampledProducer::bytesPerBatch, format::bytes,
                       "The average size of a batch, as stored."),
        {"Compression", -20, codecCell, nullptr,
         "The codec and its compression ratio. If there are several codecs, each codec's share of the records is shown "
         "instead."},
        {"Transactions", 12,
         [](const Row& row) { return row.producer->transactional ? Cell{"yes"} : Cell{"no", Tone::Muted}; }},
        sentenceColumn<Row>("Partitioner", -20, [](const Row& row) { return row.producer->routing(); }),
    };
}

} // namespace topicscope
