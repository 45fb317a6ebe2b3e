#include "models/tables/lab_tables.h"

#include "models/cluster/metadata.h"

namespace topicscope {
namespace {

Column<TrialRow> measureColumn(const QString& title, int width, double (*value)(const Trial&), const QString& tip)
{
    return {title, width, [value](const TrialRow& row) { return Cell{format::rate(value(row))}; }, value, tip};
}

/// Unknown until the trial has begun.
Column<TrialRow> reportColumn(const QString& title, qint64 (*value)(const ProducerReport&), const QString& tip)
{
    return countColumn<TrialRow>(
        title, 7, [value](const TrialRow& row) { return row.sending.sent > 0 ? value(row.sending.report) : -1; }, tip);
}

Cell trialStateCell(const TrialRow& row)
{
    if (row.phase == Trial::Phase::Failed || (row.phase == Trial::Phase::Done && row.sending.report.failed() > 0)) {
        return {row.error ? "✖ failed" : "✖ " + row.sending.report.failureText(), Tone::Bad, trialProblem(row)->text()};
    }
    if (row.phase != Trial::Phase::Done) {
        return {
            .text = row.phaseName(), .tone = Tone::Muted, .bar = row.phase == Trial::Phase::Sending ? row.progress : 0};
    }
    const Cell verdict = trialVerdict(row);
    if (row.matches()) {
        return {row.plan.native() ? "✔ matches" : "emulated", verdict.tone, verdict.text};
    }
    if (verdict.tone == Tone::Good) {
        return {"✔ keys match", verdict.tone, verdict.text};
    }
    return {verdict.tone == Tone::Normal ? "≈ random" : "▲ differs", verdict.tone, verdict.text};
}

Cell disorderCell(const TrialRow& row)
{
    if (!row.readBack) {
        return {format::unknown, Tone::Muted};
    }
    if (row.readBack->splitKeys > 0) {
        return {"▲ keys split", Tone::Warning,
                QString("Found %1 in more than one partition. Records in different partitions have no order.")
                    .arg(format::counted(row.readBack->splitKeys, "key"))};
    }
    const qint64 count = row.readBack->outOfOrder;
    return count > 0 ? Cell{"▲ " + format::count(count), Tone::Warning} : Cell{"0"};
}

} // namespace

QString spreadText(const Load& load)
{
    return QString("skew %1, %2 idle").arg(format::skew(load.skew()), format::count(load.idle));
}

Cell orderCell(const Prediction& prediction)
{
    switch (prediction.order) {
    case KeyOrder::NoKeys:
        return {"no keys to keep in order", Tone::Muted};
    case KeyOrder::Holds:
        return {"✔ per-key order holds", Tone::Good, "Each key has one producer and one partition."};
    case KeyOrder::Races:
        return {"▲ producers race on a key", Tone::Warning,
                "A key stays in one partition, but records from different producers arrive in any order."};
    case KeyOrder::Broken:
        break;
    }
    return {QString("✖ no order for %1 of traffic").arg(format::percent(prediction.unorderedShare)), Tone::Bad,
            "This share of the traffic has keys that go to more than one partition, so those records can be read out "
            "of order."};
}

std::vector<Column<PairRow>> pairColumns()
{
    using Row = PairRow;
    return {
        {"Partitioner", -12, [](const Row& row) { return Cell{row.first->name(), Tone::Normal, row.first->name()}; }},
        {"Compared with", -12,
         [](const Row& row) { return Cell{row.second->name(), Tone::Normal, row.second->name()}; }},
        {"Keys that differ", 14,
         [](const Row& row) {
             if (row.share == 0) {
                 return Cell{"✔ none", Tone::Good};
             }
             if (!row.first->keyRule && !row.second->keyRule && row.example.isEmpty()) {
                 return Cell{"keys ignored", Tone::Muted};
             }
             return Cell{format::percent(row.share), Tone::Normal, row.example, row.share};
         },
         [](const Row& row) { return row.share; },
         "The share of distinct keys that the two partitioners do not send to the same partition."},
    };
}

const Partitioner& javaCounterpart(const Partitioner& partitioner)
{
    return **findPartitioner(partitioner.family == Partitioner::Family::Pulsar ? "pulsar-java" : "java");
}

std::vector<PlacementRow> placementRows(Key key, int partitions)
{
    std::vector<PlacementRow> rows;
    for (const Partitioner& each : partitioners()) {
        if (!each.userCode()) {
            rows.push_back(
                {&each, each.place(key, partitions), each.describe(key), javaCounterpart(each).place(key, partitions)});
        }
    }
    return rows;
}

std::vector<Column<PlacementRow>> placementColumns()
{
    using Row = PlacementRow;
    return {
        {"Client", 20,
         [](const Row& row) { return Cell{row.partitioner->client, Tone::Normal, row.partitioner->note}; }},
        {"Setting", -16,
         [](const Row& row) { return Cell{row.partitioner->option, Tone::Normal, row.partitioner->id}; }},
        {"Partition", 10,
         [](const Row& row) {
             return row.partition ? Cell{QString::number(*row.partition)} : Cell{"any", Tone::Muted};
         },
         [](const Row& row) { return row.partition.value_or(-1); }},
        {"Matches Java", 19,
         [](const Row& row) {
             const Partitioner& java = javaCounterpart(*row.partitioner);
             if (!row.javaPartition || row.partitioner == &java || row.partitioner->keyRule == &rule::flinkKeyBy) {
                 return Cell();
             }
             if (row.partition != row.javaPartition) {
                 return Cell{"▲ unlike " + java.client, Tone::Warning};
             }
             return sameKeyRule(java, *row.partitioner)
                        ? Cell{"✔ same as " + java.client, Tone::Good}
                        : Cell{"same by chance", Tone::Muted,
                               "The partitioning rules differ, so other keys may go to different partitions."};
         },
         nullptr,
         "Whether this key goes to the same partition as with the default partitioner of Kafka's or Pulsar's Java "
         "client."},
        {"Placed by", -27, [](const Row& row) { return Cell{row.rule, Tone::Muted, row.rule}; }},
    };
}

std::vector<ReaderRow> readerRows(const ReaderLoad& load, const Readers& readers)
{
    const Load total = Load::of(load.counts);
    std::vector<ReaderRow> rows;
    for (int reader = 0; reader < std::ssize(load.counts); ++reader) {
        const auto& partitions = load.partitions[reader];
        QString reads;
        if (load.rule->unit == ReaderRule::Unit::KeyGroup) {
            reads = "its keys, from every partition";
        } else if (load.rule->unit == ReaderRule::Unit::Message) {
            reads = "any message, from every partition";
        } else if (partitions.empty()) {
            reads = "no partition";
        } else {
            reads = joinIds(partitions, ' ');
        }
        const bool named = load.rule->needs == ReaderRule::Needs::ConsumerName;
        rows.push_back({reader,
                        named ? QString("%1 (%2%3)").arg(reader).arg(readers.consumerName, QString::number(reader + 1))
                              : QString::number(reader),
                        load.counts[reader], total, reads, load.inBytes});
    }
    return rows;
}

std::vector<Column<ReaderRow>> readerColumns()
{
    using Row = ReaderRow;
    const auto records = [](const Row& row) { return static_cast<double>(row.records); };
    return {
        {"Reader",
         18,
         [](const Row& row) { return Cell{row.name}; },
         [](const Row& row) { return row.reader; },
         {},
         Qt::AlignLeft},
        {"Load", 16,
         [](const Row& row) {
             return Cell{.text = format::amount(row.records, row.inBytes), .bar = row.records / row.load.most};
         },
         records},
        {"Share", 9, [](const Row& row) { return Cell{format::percent(row.load.share(row.records))}; }, records},
        {"State", 9,
         [](const Row& row) {
             if (row.records == 0) {
                 return Cell{"idle", Tone::Warning};
             }
             return Cell{row.load.hot(row.records) ? "● hot" : "", Tone::Warning};
         }},
        {"Partitions", -16, [](const Row& row) { return Cell{row.reads, Tone::Normal, row.reads.left(2000)}; }},
    };
}

std::vector<Column<TrialRow>> trialColumns()
{
    using Row = TrialRow;
    return {
        {"Trial",
         -14,
         [](const Row& row) {
             return Cell{row.key() + ": " + row.plan.shortLabel, Tone::Normal,
                         row.plan.label + '\n' + routingNote(row)};
         },
         [](const Row& row) { return row.number; },
         {},
         Qt::AlignLeft},
        {"Spread", 13, trialStateCell, nullptr, "Whether the observed spread is the predicted one."},
        measureColumn(
            "msg/s", 10, [](const Trial& trial) { return trial.throughput(); },
            "Records delivered per second, from the first send to the last acknowledgement."),
        measureColumn(
            "p50 ms", 7, [](const Trial& trial) { return trial.sending.report.latency.percentileMs(0.5); },
            "The median time from sending a record to its acknowledgement, including time in the producer's queue."),
        measureColumn("p99 ms", 7, [](const Trial& trial) { return trial.sending.report.latency.percentileMs(0.99); },
                      {}),
        measureColumn(
            "Batch", 7, [](const Trial& trial) { return trial.recordsPerBatch(); }, "Records in a batch, on average."),
        reportColumn(
            "Requests", [](const ProducerReport& report) -> qint64 { return report.requests; },
            "Produce requests. librdkafka sends a request for each partition's batch, whereas Java combines batches in "
            "one request."),
        reportColumn(
            "Conn.", [](const ProducerReport& report) -> qint64 { return report.connections; },
            "Open connections to brokers."),
        {"Out of order", 13, disorderCell, [](const Row& row) { return row.readBack ? row.readBack->outOfOrder : -1; },
         "Records found behind a later record of the same key, when read back."},
    };
}

Cell trialVerdict(const Trial& trial)
{
    const QString delivered = format::count(trial.sending.report.delivered) + " delivered";
    if (trial.phase != Trial::Phase::Done) {
        return {trial.phaseName() + (trial.sending.sent > 0 ? ", " + delivered : ""), Tone::Muted};
    }
    if (trial.matches() && !trial.plan.native()) {
        return {delivered + " to partitions that the lab chose, so the real partitioner was not tested", Tone::Normal};
    }
    if (trial.matches() && trial.plan.predictedAnew) {
        return {delivered + " where the class routes them for this run's topic and producers; this differs from the "
                            "scenario's prediction",
                Tone::Warning};
    }
    if (trial.matches()) {
        return {"observed equals predicted in every partition, " + delivered, Tone::Good};
    }
    if (trial.sending.report.failed() > 0) {
        return {delivered + ", " + trial.sending.report.failureText(), Tone::Bad};
    }
    if (trial.readBack->records != trial.sending.report.delivered) {
        return {QString("%1, but %2 read back").arg(delivered, format::count(trial.readBack->records)), Tone::Warning};
    }
    const ReadBack& found = *trial.readBack;
    if (!trial.simulated || found.misplaced > 0) {
        return {"observed differs from predicted, " + delivered, Tone::Warning};
    }
    if (found.placedByKey > 0 && trial.plan.native()) {
        return {
            QString("the %1 placed by key went where predicted, and the other %2 were placed at random")
                .arg(format::counted(found.placedByKey, "record"), format::count(found.records - found.placedByKey)),
            Tone::Good};
    }
    return {"placement is random, so the prediction shows only a typical spread; " + delivered, Tone::Normal};
}

QString routingNote(const Trial& trial)
{
    const TrialPlan& plan = trial.plan;
    if (plan.realJava && !plan.native() && trial.sending.sent == 0) {
        return "The class has not routed any record.";
    }
    const QString values =
        plan.partitioner->fromJar ? " The run sends the same values that were passed to the class." : "";
    if (!plan.native()) {
        return QString("Emulated: %1 sends each record to the partition that %2 would choose.")
                   .arg(plan.sender, plan.partitioner->name()) +
               values;
    }
    return QString("%1: %2 chooses the partitions itself, with %3%4.")
               .arg(plan.realJava ? "Real client" : "Native", plan.sender,
                    plan.settings.partitioner.contains('=') ? "" : "partitioner=",
                    QString(plan.settings.partitioner).replace('&', ", ")) +
           values;
}

std::optional<Error> trialProblem(const Trial& trial)
{
    const ProducerReport& report = trial.sending.report;
    if (trial.error || report.failed() == 0) {
        return trial.error;
    }
    QStringList causes;
    for (const FailedDeliveries& failed : report.failures) {
        causes.append(format::count(failed.count) + ": " + failed.error.text().replace('\n', " – "));
    }
    QString summary = format::counted(report.failed(), "record") + " not acknowledged.";
    if (report.unknown() > 0) {
        summary += QString(" The broker may have stored up to %1 of them.").arg(format::count(report.unknown()));
    }
    return Error{report.failures.first().error.kind, summary, causes.join('\n')};
}

} // namespace topicscope
