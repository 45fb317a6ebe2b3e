#include "models/tables/batch_tables.h"

#include "models/cluster/changes.h"
#include "models/cluster/config_units.h"

namespace topicscope {
namespace {

/// Shows a duration or a size in its unit. The tooltip has the exact value.
Cell settingCell(const QString& key, const std::optional<QString>& value, const QString& absent)
{
    if (!value) {
        return {absent, Tone::Muted};
    }
    const QString mark = value->endsWith(inheritedMark) ? inheritedMark : QString();
    const QString inUnits = configInUnits(key, value->chopped(mark.size()));
    return {inUnits.isEmpty() ? *value : inUnits + mark, Tone::Normal, *value};
}

/// A config without a value of its own still has a value.
QString absentAfter(const BatchItem& item)
{
    return item.inherits ? "inherited" : "none";
}

Tone statusTone(const BatchItem& item)
{
    static const QHash<QString, Tone> tones{{"done", Tone::Good},
                                            {"failed", Tone::Bad},
                                            {"outcome unknown", Tone::Warning},
                                            {"skipped", Tone::Warning},
                                            {"unchanged", Tone::Muted}};
    return tones.value(item.status(), Tone::Normal);
}

/// Failures come first, and then the items that lose something.
std::vector<BatchRow> batchRows(const Batch& batch)
{
    std::vector<BatchRow> rows;
    for (const BatchItem& item : batch.items()) {
        rows.push_back({item, static_cast<int>(rows.size())});
    }
    std::ranges::stable_sort(rows, {}, [](const BatchRow& row) {
        const bool failed = row.outcome && !*row.outcome;
        const bool warns = row.risky && !row.obstacle && !row.outcome && !row.note.isEmpty();
        return std::tuple(!failed, !warns, row.outcome.has_value(), row.needless(), row.obstacle.has_value(),
                          row.note.isEmpty());
    });
    return rows;
}

std::vector<Column<BatchRow>> batchColumns()
{
    using Row = BatchRow;
    const auto remarkCell = [](const Row& row) {
        const bool warns = row.risky && !row.obstacle && !row.outcome && !row.note.isEmpty();
        return Cell{(warns ? "▲ " : "") + row.remark(), warns ? Tone::Warning : Tone::Normal, row.remark()};
    };
    return {
        textColumn<Row>("Subject", -26, &Row::subject),
        textColumn<Row>("Item", -18, [](const Row& row) { return row.value.item; }),
        {"Before", -16, [](const Row& row) { return settingCell(row.value.item, row.value.before, "none"); }},
        {"After", -12, [](const Row& row) { return settingCell(row.value.item, row.value.after, absentAfter(row)); }},
        {"Status", 11, [](const Row& row) { return Cell{row.status(), statusTone(row), row.status()}; }},
        {.title = "Note", .width = -28, .cell = remarkCell, .elide = Qt::ElideRight},
    };
}

} // namespace

BatchTable::BatchTable() : RowTable(batchColumns()) {}

void BatchTable::show(const Batch& batch)
{
    constexpr int measuredRows = 200;
    constexpr int room = 126;
    setRows(batchRows(batch));
    m_widths.assign(columnCount(), 9);
    for (int column = 0; column < columnCount(); ++column) {
        for (int row = 0; row < std::min(rowCount(), measuredRows); ++row) {
            // Letters are narrower on average than the digits that widths are counted in.
            const auto length = static_cast<int>(index(row, column).data().toString().size() * 9 / 10 + 3);
            m_widths[column] = std::clamp(length, m_widths[column], room);
        }
    }
    while (std::reduce(m_widths.begin(), m_widths.end()) > room) {
        --*std::ranges::max_element(m_widths);
    }
}

QVariant BatchTable::headerData(int section, Qt::Orientation orientation, int role) const
{
    const bool measured = role == WidthRole && section >= 0 && section < std::ssize(m_widths);
    return measured ? -m_widths[section] : RowTable::headerData(section, orientation, role);
}

QString batchItemText(const BatchItem& item)
{
    constexpr qsizetype longestValue = 200;
    QString text = item.value.item.isEmpty() ? item.subject : item.subject + ", " + item.value.item;
    if (item.value.before || item.value.after) {
        text += QString(": %1 → %2")
                    .arg(item.value.before.value_or("none").left(longestValue),
                         item.value.after.value_or(absentAfter(item)).left(longestValue));
    }
    return (text + ". " + item.remark()).trimmed();
}

std::vector<Column<Difference>> differenceColumns()
{
    using Row = Difference;
    return {
        textColumn<Row>("Topic or principal", -36, [](const Row& row) { return shortName(row.subject); }),
        textColumn<Row>("What differs", -36, &Row::aspect),
        {"Here", -20, [](const Row& row) { return settingCell(row.aspect, row.here, "missing"); }},
        {"There", -20, [](const Row& row) { return settingCell(row.aspect, row.there, "missing"); }},
    };
}

std::vector<Column<CleanupCandidate>> cleanupColumns()
{
    using Row = CleanupCandidate;
    return {
        textColumn<Row>("Kind", 8, [](const Row& row) { return QString(row.isGroup ? "group" : "topic"); }),
        textColumn<Row>("Name", -44, &Row::name),
        countColumn<Row>("Records", 13, &Row::records),
        sentenceColumn<Row>("Why it seems unused", -50, &Row::reason),
    };
}

} // namespace topicscope
