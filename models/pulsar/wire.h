#pragma once

#include "models/cluster/producer.h"
#include "models/net/http.h"

#include <QJsonValue>

namespace topicscope::pulsar {

/// Messages as the REST and WebSocket APIs carry them. A key given as bytes stays in the Base64 that Pulsar hashes.

/// One entry of a ledger, as REST returns it.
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
    /// Only the batch index is set in each record's id.
    std::vector<Record> records;
    /// False if the entry may be incomplete or altered. An unbatched message's key and properties come as HTTP headers,
    /// with a space for each character beyond Latin-1.
    bool exact = true;
    int chunk = 0;
    /// Of all its messages. Negative if the entry names none.
    std::int64_t schemaVersion = -1;
};

Result<Entry> parseEntry(const HttpReply& reply);
std::int64_t publishTimeOf(const HttpReply& entry);

/// One message, as a WebSocket reader receives it.
struct Delivery {
    Record record;
    bool endsEntry = true;
    /// The frame to send back, so that the broker sends the next message.
    QString acknowledgement;
};

Result<Delivery> parseDelivery(const QByteArray& frame);
/// Returns the `messageId` parameter that starts a reader after this entry and all of its batch.
QString startAfter(const MessageId& id);

/// The key hash ranges in a consumer's statistics. Before Pulsar 4, each is text such as "[0, 99]".
std::vector<std::pair<int, int>> hashRangesOf(const QJsonValue& consumer);

/// Refuses a record that the WebSocket API cannot send unaltered.
Result<> checkSendable(const OutgoingRecord& record);
QString sendFrame(const OutgoingRecord& record, std::int64_t sequence);

struct Receipt {
    std::int64_t sequence = -1;
    Result<MessageId> id;
};

Receipt parseReceipt(const QByteArray& frame);

} // namespace topicscope::pulsar
