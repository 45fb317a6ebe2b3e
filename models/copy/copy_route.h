#pragma once

#include "models/copy/schema_ids.h"
#include "models/messages/dead_letters.h"
#include "models/messages/sending.h"

namespace topicscope {

/// Takes a copy's records from the source's form to the destination's: picks the topic and the partition, drops
/// headers, translates schema ids and checks the result.
class CopyRoute {
public:
    /// One of the destination's topics.
    struct Target {
        /// Counts the targets from 0.
        int number = 0;
        Destination destination;
        Placer placer;
        /// Null until the first record is sent.
        std::unique_ptr<Producer> producer;
    };

    /// Borrows from the record and from the route, until the next record.
    struct Routed {
        Target* target = nullptr;
        OutgoingRecord record;
    };

    /// The request and the status must outlive it.
    CopyRoute(const CopyRequest& request, CopyStatus& status);

    /// Whether the record is to be sent. Call first for each record.
    bool chooses(const RecordView& record);
    /// An error of the kind InvalidInput or NotFound is about this record alone. Blocks.
    Result<Routed> route(const QString& from, const RecordView& record, const std::stop_token& stop);
    /// Blocks on a topic's first use.
    Result<Target*> targetNamed(const QString& topic, const std::stop_token& stop);
    [[nodiscard]] std::vector<Producer*> producers() const;
    /// Refuses to go on with other partitions than the earlier runs used, or into a topic that has lost their records.
    /// Blocks.
    Result<> checkResumable(const CopyProgress& progress, const std::stop_token& stop);
    /// For a redrive whose chosen exceptions none of the dead letters has.
    [[nodiscard]] std::optional<Error> unmatchedChoice() const;
    /// Adds the notes that count records.
    void finishNotes();

private:
    [[nodiscard]] bool drops(std::string_view header) const;
    Result<int> place(Target& target, const RecordView& record);
    void noteTimes(const Destination& destination, const RecordView& record);

    const CopyRequest& m_request;
    CopyStatus& m_status;
    /// The full name of the request's topic.
    QString m_topic;
    SchemaIds m_schemaIds;
    std::vector<std::string> m_droppedHeaders;
    std::map<QString, Result<Target>> m_targets;
    std::optional<DeadLetter> m_letter;
    std::vector<HeaderView> m_headers;
    std::string m_key;
    std::string m_value;
    std::int64_t m_notLetters = 0;
    std::int64_t m_rerouted = 0;
    std::int64_t m_expired = 0;
    bool m_choseAny = false;
    bool m_restamped = false;
    bool m_brokerSchemas = false;
};

} // namespace topicscope
