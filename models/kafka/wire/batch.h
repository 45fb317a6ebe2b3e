#pragma once

#include "models/kafka/wire/decompressor.h"
#include "models/kafka/wire/encoding.h"

/// Record batches, read in place.
namespace topicscope::kafka::wire {

/// A batch as it lies in the log. Its checksum does not cover the base offset, the length or the leader epoch.
struct StoredBatch {
    BatchHeader header;
    /// From the base offset to the end of the records.
    std::string_view bytes;

    /// Returns the batch at the front of the bytes, or nothing if they end before it does. A damaged batch is
    /// returned too, and its header may hold anything.
    static std::optional<StoredBatch> at(std::string_view log);

    [[nodiscard]] bool intact() const;
    /// True for a message of format 0 or 1. Its header has only its last offset, as both offsets, and its size.
    [[nodiscard]] bool isOldFormat() const;
    [[nodiscard]] std::int64_t nextOffset() const { return header.lastOffset + 1; }
};

/// Gives one batch's records in turn. Reuse it for many batches, because it keeps its buffers.
class BatchRecords {
public:
    /// The batch must be intact and of format 2, and must outlive the calls of `next`.
    void open(const StoredBatch& batch, int partition);
    /// The record is valid until the next call. Null after the last record, and after a fault.
    const RecordView* next();
    /// Why `next` returned null early.
    [[nodiscard]] const std::optional<Error>& fault() const { return m_fault; }

private:
    /// Expands more of the payload until that many bytes are at hand, or the payload ends.
    void ensure(size_t bytes);
    bool parse(std::string_view bytes);
    const RecordView* stopWith(const QString& reason);

    std::array<std::unique_ptr<Decompressor>, 5> m_decompressors;
    /// Null if the batch is not compressed, or has been expanded to its end.
    Decompressor* m_source = nullptr;
    std::unique_ptr<char[]> m_buffer;
    size_t m_capacity = 0;
    size_t m_expanded = 0;
    std::string_view m_unread;
    int m_recordsLeft = 0;
    RecordView m_record;
    std::vector<HeaderView> m_headers;
    std::optional<Error> m_fault;
};

} // namespace topicscope::kafka::wire
