#pragma once

#include "models/formats/json.h"
#include "models/formats/schema.h"

#include <QUrl>

#include <re2/re2.h>

#include <deque>
#include <unordered_map>

namespace topicscope {

/// A JSON Schema and all that it refers to, with each reference resolved and each pattern compiled. A reference is
/// never fetched from the address that it names.
class JsonSchemaIndex {
public:
    static Result<std::unique_ptr<const JsonSchemaIndex>> build(const Schema::Source& source);

    [[nodiscard]] const Json& root() const { return m_documents.front(); }
    /// The schema that this schema's `$ref` leads to. Null if it has no `$ref`.
    [[nodiscard]] const Json* target(const Json& schema) const;
    /// Null for a pattern that RE2 cannot compile.
    [[nodiscard]] const RE2* pattern(const std::string& text) const;
    /// Before the draft 2019-09, a `$ref` hides the keywords beside it.
    [[nodiscard]] bool referencesHideSiblings() const { return m_referencesHideSiblings; }
    /// The keywords and patterns that validation passes over.
    [[nodiscard]] const QStringList& unchecked() const { return m_unchecked; }
    static bool isUncheckedKeyword(std::string_view keyword);

private:
    class Builder;

    std::deque<Json> m_documents;
    std::unordered_map<const Json*, const Json*> m_targets;
    std::unordered_map<std::string, std::unique_ptr<RE2>> m_patterns;
    bool m_referencesHideSiblings = true;
    QStringList m_unchecked;
};

/// Takes a number of steps that is bounded by the size of the value. valijson is not used: it matches patterns by
/// backtracking, and cannot be stopped.
Result<> checkAgainst(const JsonSchemaIndex& index, const Json& value);

} // namespace topicscope
