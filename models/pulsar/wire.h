#pragma once

#include "models/cluster/producer.h"
#include "models/net/http.h"

namespace topicscope::pulsar {

/// Messages as the REST and WebSocket APIs carry them. A key given as bytes stays in the Base64 that Pulsar hashes.

/// One entry of a ledger, as REST gives it.
struct Entry {
    enum class Kind {
        Messages,
        /// A marker, or a part of an aborted transaction.
        Hidden,
        Uncommitted,
        /// A part of one large message.
        Chunk,
    };

    Kind kind = Kind::Messages;
    /// Of their ids, only the index in the batch is set.
    std::vector<Record> records;
    /// An unbatched message's key and properties come as HTTP headers, with spaces for what is not Latin-1.
    bool exact = true;
    int chunk = 0;
};

Result<Entry> parseEntry(const HttpReply& reply);

/// One message, as a WebSocket reader is sent it.
struct Delivery {
    Record record;
    bool endsEntry = true;
    /// The reply that lets the next one come.
    QString acknowledgement;
};

Result<Delivery> parseDelivery(const QByteArray& frame);
/// The `messageId` under which a reader begins after that entry, and after all of its batch.
QString startAfter(const MessageId& id);

/// What the WebSocket API cannot send unaltered.
Result<> checkSendable(const OutgoingRecord& record);
QString sendFrame(const OutgoingRecord& record, std::int64_t sequence);

struct Receipt {
    std::int64_t sequence = -1;
    Result<MessageId> id;
};

Receipt parseReceipt(const QByteArray& frame);

} // namespace topicscope::pulsar
