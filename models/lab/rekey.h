#pragma once

#include "models/lab/key_fields.h"
#include "models/lab/workload.h"

#include <QHash>

namespace topicscope {

/// Gives each record of a stream the key that a choice makes for it. A record that lacks the field keeps today's key.
/// The ranking and the runs both use this, so that what is predicted is what is sent.
class Rekeyer {
public:
    /// What stands between today's key and a field, and before a salt.
    static constexpr char joinMark = ':';
    static constexpr char saltMark = '#';

    /// `field` is null for today's key. The stream and the field must outlive this object.
    Rekeyer(const KeyStream& today, const KeyField* field, const KeyChoice& choice);

    /// Call once for each record, in order. The result is valid until the next call.
    Key next();
    /// Whether the record of the last call lacks the field.
    [[nodiscard]] bool lacksField() const { return m_lacksField; }

private:
    const KeyStream& m_today;
    const KeyField* m_field;
    bool m_joined;
    int m_salt;
    /// The next suffix of each hot key.
    QHash<QByteArray, int> m_nextSalts;
    size_t m_record = 0;
    size_t m_nextValue = 0;
    bool m_lacksField = false;
    std::string m_made;
};

/// Reads the field that `keyBy` names. Absent if that is today's key alone.
Result<std::optional<KeyField>> fieldFor(const KeyStream& today, const QString& keyBy, const std::stop_token& stop);
Result<KeyStream> rekeyed(const KeyStream& today, const KeyChoice& choice, const std::stop_token& stop);

} // namespace topicscope
