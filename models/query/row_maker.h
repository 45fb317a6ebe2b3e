#pragma once

#include "models/query/columns.h"
#include "models/query/query.h"

namespace topicscope::sql {

/// Rows of the same columns, packed so that passing them between threads costs no allocation for each.
class RowBatch {
public:
    void add(const Datum& datum);
    void endRow() { ++m_rows; }

    [[nodiscard]] size_t rows() const { return m_rows; }
    [[nodiscard]] size_t bytes() const { return m_bytes.size() + (m_cells.size() + m_rows) * sizeof(Packed); }
    /// Cells count on from row to row.
    [[nodiscard]] Datum cell(size_t index) const;

private:
    struct Packed {
        int type = SQLITE_NULL;
        std::uint32_t size = 0;
        /// A number's bits, or where the bytes start.
        std::int64_t content = 0;
    };

    std::vector<Packed> m_cells;
    std::string m_bytes;
    size_t m_rows = 0;
};

/// Turns records into rows of the columns that a statement uses. It decodes only what those need.
class RowMaker {
public:
    /// `columns` and `masks` must outlive it.
    RowMaker(const Columns& columns, ColumnSet used, const Masks& masks);

    /// The used columns in ascending order, which is that of a row's cells.
    [[nodiscard]] const std::vector<int>& used() const { return m_used; }
    void addRow(const RecordView& record, const Codecs& codecs, RowBatch& batch);
    /// Fills in what could not be decoded so far.
    void account(TopicRead& read) const;

private:
    /// The key, the value or the headers of the record at hand.
    struct Content {
        bool loaded = false;
        bool opened = false;
        /// Text that has not been checked to be UTF-8 yet counts as text.
        Datum datum;
        std::string storage;
        JsonPicker picker;

        /// Hands the text to the picker, once for each record.
        void open();
    };

    Content& contentOf(FixedColumn source, const RecordView& record, const Codecs& codecs);
    void load(Content& content, Part part, const RecordView& record, const Codec& codec);
    void loadHeaders(Content& content, const RecordView& record) const;
    Datum datumOf(int column, const RecordView& record, const Codecs& codecs);
    void noteUnreadable(std::int64_t& count, const RecordView& record, const QString& cause);

    const Columns& m_columns;
    const Masks& m_masks;
    std::vector<int> m_used;
    /// Indexed by the column, from KeyColumn on.
    std::array<Content, 3> m_contents;
    std::string m_messageId;
    std::int64_t m_undecoded = 0;
    std::int64_t m_notJson = 0;
    QString m_firstUnreadable;
};

} // namespace topicscope::sql
