#pragma once

#include "models/base/task.h"
#include "models/formats/codec.h"
#include "models/tables/row_table.h"

#include <QCache>

#include <deque>

namespace topicscope {

struct RecordCap {
    qsizetype rows = 1'000'000;
    qint64 bytes = 1 << 30;
};

/// The records that a read found, in arrival order. Past the cap, the earliest arrivals are dropped.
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

    [[nodiscard]] const std::deque<Row>& rows() const { return m_rows; }
    [[nodiscard]] const QHash<QString, Codecs>& codecs() const { return m_codecs; }
    /// Empty unless rows were dropped.
    [[nodiscard]] QString dropNotice() const;

    /// Sorts on a worker. Rows that arrive meanwhile cancel the sort.
    void sort(int column, Qt::SortOrder order) override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] Cell cell(const Record& record, int section) const;
    void reorder(std::deque<Row> rows, const std::vector<int>& moves);

    RecordCap m_cap;
    bool m_messageIds;
    std::deque<Row> m_rows;
    qint64 m_bytes = 0;
    qint64 m_dropped = 0;
    QHash<QString, Codecs> m_codecs;
    Qt::TimeSpec m_zone = Qt::LocalTime;
    /// Decoded keys and values, of the rows on screen.
    mutable QCache<const OwnedBytes*, Cell> m_previews{1000};
    Task m_sorting;
};

/// Returns a one-line preview of a key, a value or a header. Null, empty and undecodable bytes are labelled as such.
Cell previewCell(Bytes bytes, const Codec& codec);

} // namespace topicscope
