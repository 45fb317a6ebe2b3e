#include "models/tables/candidate_table.h"

namespace topicscope {
namespace {

Column<CandidateRow> candidateShareColumn(const QString& title, int width, double KeyCandidate::* share,
                                          const QString& ifNone, const QString& tip)
{
    return {title, width,
            [share, ifNone](const CandidateRow& row) {
                return row.*share > 0 ? Cell{format::percent(row.*share)} : Cell{ifNone, Tone::Muted};
            },
            [share](const CandidateRow& row) { return row.*share; }, tip};
}

} // namespace

std::vector<Column<CandidateRow>> candidateColumns()
{
    using Row = CandidateRow;
    return {
        {"#", 4, [](const Row& row) { return Cell{row.rank > 0 ? QString::number(row.rank) : "", Tone::Muted}; },
         [](const Row& row) { return row.rank; },
         "The key's rank. The ranking weighs low skew against keeping the current per-key order."},
        textColumn<Row>("Key", -24, &Row::key),
        {"Skew", 7,
         [](const Row& row) { return Cell{format::skew(row.skew()), row.skew() >= 2 ? Tone::Warning : Tone::Normal}; },
         [](const Row& row) { return row.skew(); }, "The busiest partition's load, as a multiple of the average."},
        candidateShareColumn("Busiest\nconsumer", 9, &Row::busiestConsumer, "",
                             "The busiest consumer's share of the traffic."),
        candidateShareColumn("Order\nlost for", 10, &Row::unorderedShare, "none",
                             "The share of the traffic that would lose its order, because records with the same "
                             "current key would go to different partitions."),
        candidateShareColumn("Missing", 8, &Row::missingShare, "none",
                             "The share of the traffic that lacks this field. Those records keep their current key."),
        sentenceColumn<Row>("Keeps together", -30, &Row::remark),
    };
}

QString candidateStatement(const KeyCandidate& candidate, const KeyCandidate& today)
{
    if (candidate.choice.isToday()) {
        return QString("The current key has a skew of %1.").arg(format::skew(today.skew()));
    }
    QString text = QString("Skew goes from %1 to %2. ").arg(format::skew(today.skew()), format::skew(candidate.skew()));
    text += candidate.unorderedShare > 0 ? QString("The current per-key order is lost for %1 of the traffic.")
                                               .arg(format::percent(candidate.unorderedShare))
                                         : "Every key keeps its order.";
    if (candidate.missingShare > 0) {
        text += QString(" %1 of the traffic lacks the field, and keeps its current key.")
                    .arg(format::percent(candidate.missingShare));
    }
    if (candidate.strandedTombstones > 0) {
        text += QString(" %1 of the records are tombstones, which would no longer delete the records of their key.")
                    .arg(format::percent(candidate.strandedTombstones));
    }
    return text;
}

} // namespace topicscope
