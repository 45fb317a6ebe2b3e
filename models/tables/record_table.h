#pragma once

#include "models/base/task.h"
#include "models/messages/match_marks.h"
#include "models/tables/record_cells.h"

#include <QCache>
#include <QTimer>

#include <deque>

namespace topicscope {

struct RecordCap {
    qsizetype rows = 1'000'000;
    qint64 bytes = 1 << 30;
};

/// The records that a read found, in arrival order. Past the cap, the earliest arrivals are dropped. Field
/// columns start at ValueSection, and push the value to the right.
class RecordTable : public QAbstractTableModel {
public:
    enum Section { TimeSection, TopicSection, PartitionSection, OffsetSection, KeySection, ValueSection, SectionCount };
    using Row = std::shared_ptr<const Record>;

    /// With `messageIds`, the table shows message ids instead of offsets.
    explicit RecordTable(RecordCap cap = {}, bool messageIds = false);
    ~RecordTable() override;

    void clear();
    void append(std::vector<Row> rows);
    /// Adds the codecs of the rows' topics.
    void addCodecs(const QHash<QString, Codecs>& codecs) { m_codecs.insert(codecs); }
    void setZone(Qt::TimeSpec zone);
    /// Shortens the times, to leave room for the values.
    void setCompact(bool compact);
    void addField(const RecordField& field);
    void removeField(const RecordField& field);
    void setMasks(const Masks& masks);
    /// Call before the rows arrive.
    void setMarks(const MatchMarks& marks) { m_marks = marks; }

    [[nodiscard]] const std::deque<Row>& rows() const { return m_rows; }
    [[nodiscard]] const QHash<QString, Codecs>& codecs() const { return m_codecs; }
    [[nodiscard]] const std::vector<RecordField>& fields() const { return m_fields; }
    [[nodiscard]] const MatchMarks& marks() const { return m_marks; }
    [[nodiscard]] qint64 bytes() const { return m_bytes; }
    /// Empty unless rows were dropped.
    [[nodiscard]] QString dropNotice() const;

    /// Sorts on a worker. Rows that arrive meanwhile cancel the sort.
    void sort(int column, Qt::SortOrder order) override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Preview {
        /// Keeps the record alive, so that no other gets its address.
        Row row;
        int section = 0;
        Cell cell;

        [[nodiscard]] std::pair<const Record*, int> key() const { return {row.get(), section}; }
    };

    [[nodiscard]] RecordContentColumn contentColumn(int section) const;
    void forgetPreviews();
    void announceContent();

    [[nodiscard]] Cell cell(const Row& row, int section) const;
    /// Returns a placeholder for bytes that take time to decode, and has them decoded on a worker.
    [[nodiscard]] Cell preview(const Row& row, int section) const;
    void decodeAwaited();
    void reorder(std::deque<Row> rows, const std::vector<int>& moves);

    RecordCap m_cap;
    bool m_messageIds;
    std::deque<Row> m_rows;
    qint64 m_bytes = 0;
    qint64 m_dropped = 0;
    QHash<QString, Codecs> m_codecs;
    Qt::TimeSpec m_zone = Qt::LocalTime;
    bool m_compact = false;
    std::vector<RecordField> m_fields;
    Masks m_masks;
    MatchMarks m_marks;
    /// The decoded cells of the rows on screen.
    mutable QCache<std::pair<const Record*, int>, Preview> m_previews{5000};
    mutable std::deque<Preview> m_awaited;
    /// Fires once the view has asked for all the cells that it is painting.
    mutable QTimer m_painted;
    Task m_decoding;
    Task m_sorting;
};

} // namespace topicscope
