#include "models/tables/key_tables.h"

#include "models/tables/byte_views.h"

namespace topicscope {
namespace {

Cell keyCell(const Diagnosis& diagnosis, int key, const Codec& codec)
{
    const TopicSample& sample = diagnosis.sample;
    const OwnedBytes masked = sample.masks.replacement(Part::Key, {.key = sample.keys[key]}, codec);
    Cell cell = masked ? rawPreviewCell(masked) : previewCell(sample.keys[key], codec);
    cell.tip = cell.tip.isEmpty() ? cell.text : cell.tip;
    return cell;
}

} // namespace

std::vector<HotKeyRow> hotKeyRows(const Diagnosis& diagnosis, std::optional<int> partition, bool splitOnly,
                                  const Codec& codec)
{
    const auto ranked = diagnosis.census.hottest(limits::listedKeys, partition, splitOnly);
    std::vector<HotKeyRow> rows;
    rows.reserve(ranked.size());
    for (const auto& [key, share] : ranked) {
        rows.push_back({key, keyCell(diagnosis, key, codec), share, share / ranked.front().share,
                        diagnosis.census.partitionsOf(key)});
    }
    return rows;
}

std::vector<Column<HotKeyRow>> hotKeyColumns()
{
    using Row = HotKeyRow;
    return {
        {"Key", -18, &Row::shown},
        {"Traffic", 15, [](const Row& row) { return Cell{.text = format::percent(row.share), .bar = row.bar}; },
         &Row::share, "The key's share of the whole topic's records."},
        {"In partition",
         13,
         [](const Row& row) {
             const QString text = format::ranges(row.partitions);
             return row.partitions.size() == 1
                        ? Cell{text}
                        : Cell{"▲ " + text, Tone::Warning, text + "\nThis key's records can be read out of order."};
         },
         [](const Row& row) { return 1e6 * std::ssize(row.partitions) + row.partitions.front(); },
         {},
         Qt::AlignLeft},
    };
}

std::vector<KeySpreadRow> keySpreadRows(const Diagnosis& diagnosis, const Codec& codec)
{
    const KeyCensus& census = diagnosis.census;
    std::vector<const Placement*> hottest(census.partitions().size());
    for (const Placement& placement : census.placements()) {
        const Placement*& best = hottest[placement.partition];
        best = best && best->share >= placement.share ? best : &placement;
    }
    const Load load = Load::of(census.loads());
    std::vector<KeySpreadRow> rows;
    rows.reserve(hottest.size());
    for (int partition = 0; partition < std::ssize(hottest); ++partition) {
        rows.push_back({partition, census.partitions()[partition], load,
                        hottest[partition] ? keyCell(diagnosis, hottest[partition]->key, codec) : Cell()});
    }
    return rows;
}

std::vector<Column<KeySpreadRow>> keySpreadColumns()
{
    using Row = KeySpreadRow;
    const auto keyless = [](const Row& row) { return row.keys.keyless / row.keys.share; };
    return {
        partitionColumn<Row>(&Row::partition),
        {"Traffic", 15,
         [](const Row& row) {
             const bool hot = row.load.known > 1 && row.keys.share * row.load.known >= 2;
             return Cell{
                 (hot ? "● " : "") + format::percent(row.keys.share), hot ? Tone::Warning : Tone::Normal,
                 hot ? "Hot: at least twice the average partition's traffic, or 90% of a topic with two partitions."
                     : "",
                 row.keys.share / row.load.most};
         },
         [](const Row& row) { return row.keys.share; }, "The partition's share of the topic's records."},
        countColumn<Row>(
            "Keys", 8, [](const Row& row) { return std::isnan(row.keys.share) ? -1 : row.keys.keys; },
            "Distinct keys in the sample."),
        {"No key", 8,
         [keyless](const Row& row) {
             return Cell{format::percent(keyless(row)), keyless(row) > 0 ? Tone::Normal : Tone::Muted};
         },
         keyless, "The share of the partition's records whose key is null."},
        {"Hottest key", -14, &Row::hottest},
    };
}

} // namespace topicscope
