#pragma once

#include "models/formats/codec.h"
#include "models/formats/json.h"
#include "models/formats/json_path.h"

namespace topicscope {

namespace limits {
constexpr int masks = 200;
} // namespace limits

/// What a masked value starts with.
constexpr std::string_view maskMark = "•••";

/// The fields that the window hides, for screen sharing. Each hidden value is replaced by a code, which is the same for
/// equal values until the program ends, so that changes, counts and joins still show.
class Masks {
public:
    /// A short code is easier to read. With a long one, different values do not come out as equal.
    enum class Code { Short, Long };

    /// A rule is `key`, `header:NAME`, a path in the value such as `$.items[*].iban`, or a name. A name stands for any
    /// header or member of that name, at any depth and in any letter case.
    static Result<Masks> parse(const QStringList& rules);

    [[nodiscard]] const QStringList& rules() const { return m_rules; }
    [[nodiscard]] bool empty() const { return m_rules.isEmpty(); }
    /// For a key that is shown without being decoded: whether it may give a masked field away.
    [[nodiscard]] bool hidesRawKey(std::string_view key) const;

    /// Whether a search or a query speaks of a masked field, and so may hold one of its values.
    [[nodiscard]] bool areNamedIn(const QString& text) const;

    /// The text to show in place of a key or a value. Absent if it has nothing to hide. Bytes that are not JSON are
    /// hidden as a whole if a masked field may be among them.
    [[nodiscard]] OwnedBytes replacement(Part part, const RecordView& record, const Codec& codec,
                                         Code code = Code::Short) const;
    [[nodiscard]] OwnedBytes replacement(const HeaderView& header, Code code = Code::Short) const;

    /// A record as it may be shown, and the codecs that read it.
    struct Shown {
        std::shared_ptr<const Record> record;
        Codecs codecs;
    };

    /// Returns the same record if it has nothing to hide. Decodes, so it may be slow.
    [[nodiscard]] Shown apply(const std::shared_ptr<const Record>& record, const Codecs& codecs) const;

private:
    [[nodiscard]] bool isNamed(std::string_view name) const;
    [[nodiscard]] bool mentionsMasked(std::string_view text, bool withPaths) const;
    bool maskNamed(Json& json, Code code, bool withPaths) const;

    QStringList m_rules;
    bool m_wholeKey = false;
    QStringList m_names;
    QStringList m_headers;
    std::vector<JsonPath> m_paths;
    /// The last member that each path names.
    QStringList m_pathEnds;
};

} // namespace topicscope
