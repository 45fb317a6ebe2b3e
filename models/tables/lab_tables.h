#pragma once

#include "models/lab/analysis.h"
#include "models/lab/trial.h"
#include "models/tables/row_table.h"

/// The lab's results in words and columns, for the window and the command line alike.
namespace topicscope {

/// Describes the skew and the idle partitions.
QString spreadText(const Load& load);
Cell orderCell(const Prediction& prediction);

struct PairRow : Disagreement {
    [[nodiscard]] QString key() const { return first->id + ' ' + second->id; }
};

std::vector<Column<PairRow>> pairColumns();

/// One key under one partitioner.
struct PlacementRow {
    const Partitioner* partitioner = nullptr;
    std::optional<int> partition;
    QString rule;
    /// The key's partition under the default Java partitioner of the same family, Kafka or Pulsar.
    std::optional<int> javaPartition;

    [[nodiscard]] const QString& key() const { return partitioner->id; }
};

/// Returns a row for every partitioner that is not a script.
std::vector<PlacementRow> placementRows(Key key, int partitions);
std::vector<Column<PlacementRow>> placementColumns();
const Partitioner& javaCounterpart(const Partitioner& partitioner);

struct ReaderRow {
    int reader = 0;
    QString name;
    std::int64_t records = 0;
    Load load;
    QString reads;
    bool inBytes = false;

    [[nodiscard]] QString key() const { return QString::number(reader); }
};

std::vector<ReaderRow> readerRows(const ReaderLoad& load, const Readers& readers);
std::vector<Column<ReaderRow>> readerColumns();

struct TrialRow : Trial {
    int number = 0;

    [[nodiscard]] QString key() const { return QString::number(number); }
};

/// The trial's name and state come first.
std::vector<Column<TrialRow>> trialColumns();
/// Whether the observed spread is the predicted one, in a sentence.
Cell trialVerdict(const Trial& trial);
/// Whether the rule runs natively or is emulated.
QString routingNote(const Trial& trial);
/// Why the trial or some of its deliveries failed.
std::optional<Error> trialProblem(const Trial& trial);

} // namespace topicscope
