#pragma once

#include "models/messages/importer.h"
#include "models/messages/topic_readers.h"

namespace topicscope {

/// Takes an import's records from the file's form to the topic's: encodes, checks and places each of them.
class ImportRoute {
public:
    /// The cluster and the request must outlive the route. Blocks.
    static Result<ImportRoute> open(const GatedCluster& cluster, const ImportRequest& request,
                                    const std::stop_token& stop);

    [[nodiscard]] const Destination& destination() const { return m_destination; }
    [[nodiscard]] const TopicReaders& readers() const { return m_readers; }
    /// Each placer of one route makes the same choices, so that what was checked is what is sent.
    [[nodiscard]] Placer placer() const;
    /// Encodes the draft in place, and returns its partition. Blocks.
    Result<int> prepare(Draft& draft, Placer& placer, const std::stop_token& stop) const;

private:
    ImportRoute(const GatedCluster& cluster, const ImportRequest& request);

    Result<> encode(OwnedBytes& bytes, const Codec& codec, const std::optional<ExpectedSchema>& expected,
                    const std::stop_token& stop) const;
    Result<int> place(const Draft& draft, Placer& placer) const;

    const GatedCluster* m_cluster;
    const ImportRequest* m_request;
    std::uint64_t m_seed;
    Destination m_destination;
    Codecs m_codecs;
    TopicReaders m_readers;
};

} // namespace topicscope
