#pragma once

#include "models/copy/copy.h"
#include "models/formats/subjects.h"

namespace topicscope {

/// Compares the schema ids of a copy's records between its two registries, and translates them if asked to.
class SchemaIds {
public:
    /// The request and the status must outlive it. A dry run registers nothing.
    SchemaIds(const CopyRequest& request, CopyStatus& status) : m_request(request), m_status(status) {}

    /// If the id changes, `bytes` or one of the headers then points into `storage`. Blocks on a new id.
    Result<> carryOver(Part part, const QString& from, const QString& to, Bytes& bytes, std::span<HeaderView> headers,
                       std::string& storage, const std::stop_token& stop);

private:
    /// Absent if the record stays as it is.
    using NewId = Result<std::optional<int>>;

    NewId examine(const Framing& framing, const Slot& from, const Slot& to, const std::stop_token& stop);
    Result<SubjectVersion> registerLike(SubjectVersion schema, const QString& subject, const std::stop_token& stop);
    void warn(const QString& sentence);

    const CopyRequest& m_request;
    CopyStatus& m_status;
    /// By the part, the two topics and the id.
    std::map<std::tuple<Part, QString, QString, SchemaId>, NewId> m_examined;
    int m_unknownIds = 0;
};

} // namespace topicscope
