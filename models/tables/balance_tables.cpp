#include "models/tables/balance_tables.h"

#include "models/tables/disk_cells.h"

#include <ranges>
#include <set>

namespace topicscope {
namespace {

QString changeText(const QString& before, const QString& after)
{
    return before == after ? before : before + " → " + after;
}

std::vector<Column<MoveRow>> commonMoveColumns()
{
    using Row = MoveRow;
    const auto toneOf = [](const Row& row) { return row.struckOut ? Tone::Muted : Tone::Normal; };
    return {
        {"Topic", -30, [=](const Row& row) { return Cell{row.place.topic, toneOf(row), row.place.topic}; }},
        partitionColumn<Row>([](const Row& row) { return row.place.partition; }),
        {"Replicas",
         15,
         [=](const Row& row) { return Cell{row.route(), toneOf(row), row.route()}; },
         {},
         "The replicas before and after the move. The first replica is the preferred leader."},
        {"To copy", 11,
         [](const Row& row) {
             return row.added().empty() ? Cell{"nothing", Tone::Muted}
                                        : sizeCell(row.size < 0 ? unknownSize : row.bytesToCopy(), false);
         },
         [](const Row& row) { return row.bytesToCopy(); }},
    };
}

Cell moveKindCell(const MoveRow& row)
{
    if (row.struckOut) {
        return {"✖ excluded", Tone::Muted};
    }
    if (const std::vector<int> added = row.added(); !added.empty()) {
        return {"copy to " + brokersText(added).toLower()};
    }
    if (row.after.size() < row.before.size()) {
        return {"drop " + format::counted(std::ssize(row.before) - std::ssize(row.after), "replica")};
    }
    return {row.after.front() == row.before.front() ? "reorder the followers"
                                                    : QString("make broker %1 the leader").arg(row.after.front())};
}

Cell moveProgressCell(const MoveRow& row)
{
    const QString& name = moveStateNames[static_cast<int>(row.progress.state)];
    switch (row.progress.state) {
    case MoveState::Copying:
        if (!row.progress.note.isEmpty()) {
            return {"▲ delayed", Tone::Warning};
        }
        return {.text = row.progress.share >= 0 ? name + ", " + format::percent(row.progress.share) : name,
                .bar = row.progress.share};
    case MoveState::Done:
        return {"✔ " + name, Tone::Good};
    case MoveState::Failed:
        return {"▲ " + name, Tone::Warning};
    case MoveState::Waiting:
    case MoveState::Cancelled:
        break;
    }
    return {name, Tone::Muted};
}

} // namespace

std::vector<EffectRow> effectRows(const std::vector<BrokerEffect>& effects)
{
    std::int64_t mostBytes = 0;
    for (const BrokerEffect& effect : effects) {
        mostBytes = std::max({mostBytes, effect.before.bytes, effect.after.bytes});
    }
    std::vector<EffectRow> rows;
    std::ranges::transform(effects, std::back_inserter(rows),
                           [&](const BrokerEffect& effect) { return EffectRow{effect, mostBytes}; });
    return rows;
}

std::vector<Column<EffectRow>> effectColumns()
{
    using Row = EffectRow;
    const auto size = [](const QString& title, BrokerShare BrokerEffect::* when) {
        return Column<Row>{title, 15,
                           [when](const Row& row) {
                               return Cell{.text = (row.*when).bytesText(),
                                           .bar = 1.0 * (row.*when).bytes / row.mostBytes};
                           },
                           [when](const Row& row) { return (row.*when).bytes; }};
    };
    const auto count = [](const QString& title, int BrokerShare::* figure) {
        return Column<Row>{title, 15,
                           [figure](const Row& row) {
                               return Cell{
                                   changeText(format::count(row.before.*figure), format::count(row.after.*figure))};
                           },
                           [figure](const Row& row) { return row.after.*figure; }};
    };
    return {
        {"Broker", 9,
         [](const Row& row) {
             return row.broker.live ? Cell{row.key()} : Cell{"✖ " + row.key(), Tone::Bad, "The broker is down."};
         },
         [](const Row& row) { return row.broker.id; }},
        textColumn<Row>("Rack", -8, [](const Row& row) { return row.broker.rack; }),
        size("Size before", &BrokerEffect::before),
        size("Size after", &BrokerEffect::after),
        {"Disk used after", 10, [](const Row& row) { return Cell{format::percent(row.fullnessAfter())}; },
         [](const Row& row) { return row.fullnessAfter(); }},
        count("Replicas", &BrokerShare::replicas),
        count("Leaders", &BrokerShare::leaders),
        {"Est. leader bytes/s", 26,
         [](const Row& row) { return Cell{changeText(row.before.leaderRateText(), row.after.leaderRateText())}; },
         [](const Row& row) { return row.after.leaderRate; },
         "The estimated write rate of the partitions that the broker leads."},
    };
}

std::vector<Column<MoveRow>> plannedMoveColumns()
{
    std::vector<Column<MoveRow>> columns = commonMoveColumns();
    columns.push_back(byteRateColumn<MoveRow>("Est. bytes/s", &MoveRow::bytesRate));
    columns.push_back({"Change", 26, moveKindCell});
    return columns;
}

std::vector<MoveRow> runningMoveRows(const JobStatus& job, const Metadata& metadata, const Storage& storage,
                                     size_t most)
{
    std::vector<MoveRow> own;
    for (const MoveState state :
         {MoveState::Copying, MoveState::Failed, MoveState::Waiting, MoveState::Done, MoveState::Cancelled}) {
        for (size_t index = 0; index < job.moves.size() && own.size() < most; ++index) {
            if (job.moves[index].state == state) {
                own.push_back({job.plan->moves[index], false, job.moves[index]});
            }
        }
    }
    std::map<TopicPartition, const MoveRow*> byPlace;
    for (const MoveRow& row : own) {
        byPlace[row.place] = &row;
    }
    std::vector<MoveRow> rows;
    std::set<TopicPartition> superseded;
    for (const Topic& topic : metadata.topics) {
        for (const Partition& partition : topic.partitions | std::views::filter(&Partition::moving)) {
            const Move move = moveOf(topic.name, partition, storage);
            // The metadata may still show a move that the job has seen end.
            if (const MoveRow* ours = byPlace[move.place];
                !ours || !std::ranges::is_permutation(ours->after, move.after)) {
                rows.push_back(
                    {move, false, {MoveState::Copying, storage.copiedShare(move.place, partition.adding)}, true});
                superseded.insert(move.place);
            }
        }
    }
    std::ranges::copy_if(own, std::back_inserter(rows),
                         [&](const MoveRow& row) { return !superseded.contains(row.place); });
    return rows;
}

std::vector<Column<MoveRow>> runningMoveColumns()
{
    using Row = MoveRow;
    std::vector<Column<Row>> columns = commonMoveColumns();
    columns.push_back({"State", 16, moveProgressCell});
    columns.push_back({"Time left", 11,
                       [](const Row& row) {
                           return Cell{std::isfinite(row.progress.secondsLeft)
                                           ? "≈ " + format::duration(row.progress.secondsLeft)
                                           : ""};
                       },
                       [](const Row& row) { return row.progress.secondsLeft; }});
    columns.push_back(sentenceColumn<Row>("Note", -29, [](const Row& row) {
        return row.foreign ? QString("Started by another tool.") : row.progress.note;
    }));
    return columns;
}

} // namespace topicscope
