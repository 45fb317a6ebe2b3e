#pragma once

#include "models/formats/subjects.h"

namespace topicscope {

/// All that is shown of one version of a subject.
struct SubjectDetails {
    QList<int> versions;
    SubjectVersion schema;
    Result<Compatibility> compatibility;
    /// The versions of other subjects that refer to this one, each with only its subject and its number.
    std::vector<SubjectVersion> referrers;
    /// The readable schema, or its differences from the compared version.
    QString text;
    /// Empty unless a version is compared.
    QString changes;
};

/// A `version` below 1 means the latest, and a `compared` below 1 none. Blocks.
Result<SubjectDetails> readSubjectDetails(const RegistryClient& registry, const QString& subject, int version,
                                          int compared, const std::stop_token& stop);

} // namespace topicscope
