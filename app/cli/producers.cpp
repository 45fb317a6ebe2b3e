#include "app/cli/command.h"
#include "app/cli/sample_arguments.h"
#include "models/tables/producer_table.h"

namespace topicscope::cli {
namespace {

struct Arguments {
    ConnectionArguments connection;
    QString topic;
    SampleArguments sample;
    bool json = false;
};

QJsonObject producerJson(const SampledProducer& producer, const TopicSample& sample)
{
    QJsonObject codecShares;
    for (const auto& [codec, records] : producer.recordsByCodec) {
        codecShares[batchCodecNames[static_cast<int>(codec)]] = records / producer.records;
    }
    std::vector<const KeyRule*> rules;
    if (producer.authorship) {
        for (const Writer& writer : producer.authorship->writers) {
            // At another partition count, the rule is not what that partitioner does on this topic.
            if (writer.partitions == sample.partitions) {
                rules.insert(rules.end(), writer.rules.begin(), writer.rules.end());
            }
        }
    }
    return {{"producer_id", qint64{producer.id}},
            {"records", qint64{std::llround(producer.records)}},
            {"batches", qint64{std::max(1LL, std::llround(producer.batches))}},
            {"share", producer.share},
            {"compression", batchCodecNames[static_cast<int>(producer.codec)]},
            {"compression_shares", codecShares},
            {"compression_ratio", producer.compressionRatio()},
            {"partitions", toJson(producer.partitions)},
            {"records_per_batch", producer.recordsPerBatch()},
            {"bytes_per_batch", producer.bytesPerBatch()},
            {"transactional", producer.transactional},
            {"pinned", producer.pinned},
            {"routing", producer.routing()},
            {"partitioners", toJson(partitionersOf(rules), &Partitioner::id)},
            {"complete", sample.complete}};
}

void printCensus(const ProducerCensus& census)
{
    printLine(QString("%1: %2.\n%3\n").arg(census.sample.topic, census.sample.extent(), census.summary()));
    for (const ProducerFinding& finding : census.findings) {
        printLine(finding.statement + '\n' + finding.advice + '\n');
    }
    const auto columns = producerColumns();
    Table table{{}};
    for (const auto& column : columns) {
        table.front().append(column.title.toUpper());
    }
    for (const SampledProducer& producer : census.producers) {
        QStringList& cells = table.emplaceBack();
        std::ranges::transform(columns, std::back_inserter(cells),
                               [&](const auto& column) { return column.cell({&producer}).text; });
    }
    printTable(table);
}

int run(const Arguments& given)
{
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    const Topic* topic = connection->metadata.find(connection->cluster->fullName(given.topic));
    if (!topic) {
        return reportFailure(noSuchTopic(given.topic).value());
    }
    return runInterruptibly([&](const std::stop_token& stop) -> int {
        const auto taken = ProducerCensus::take(*connection->cluster, *topic, given.sample.request(), stop);
        if (!taken) {
            return reportFailure(taken.error());
        }
        const ProducerCensus& census = **taken;
        for (const QString& caveat : census.sample.caveats) {
            printMessage("Note: " + caveat);
        }
        if (!given.json) {
            printCensus(census);
            return Success;
        }
        for (const SampledProducer& producer : census.producers) {
            printJson(producerJson(producer, census.sample));
        }
        for (const ProducerFinding& finding : census.findings) {
            printMessage("Note: " + finding.statement);
        }
        return Success;
    });
}

} // namespace

Run producers(Options& options)
{
    const auto given = std::make_shared<Arguments>();
    given->connection.declare(options);
    Options::once(Options::required(options.text("--topic", "name", given->topic, "The topic.")));
    given->sample.declare(options);
    options.flag("--json", given->json, "Print JSON Lines, one for each producer.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
