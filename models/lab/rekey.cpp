#include "models/lab/rekey.h"

#include "models/lab/key_lists.h"

namespace topicscope {

Rekeyer::Rekeyer(const KeyStream& today, const KeyField* field, const KeyChoice& choice)
    : m_today(today), m_field(field), m_joined(KeyPath::parse(choice.keyBy).value_or(KeyPath()).joined),
      m_salt(choice.salt)
{
    for (const auto& key : choice.hotKeys) {
        if (key && m_salt > 0) {
            m_nextSalts[*key] = 0;
        }
    }
}

Key Rekeyer::next()
{
    Key key = m_today.key(m_today.records()[m_record]);
    m_lacksField = m_field && (m_nextValue == m_field->size() || m_field->record(m_nextValue) != m_record);
    ++m_record;
    if (m_field && !m_lacksField) {
        const std::string_view value = m_field->value(m_nextValue++);
        key = m_joined && key ? std::string_view(m_made.assign(*key).append(1, joinMark).append(value)) : value;
    }
    if (key && !m_nextSalts.isEmpty()) {
        if (const auto hot = m_nextSalts.find(borrowed(*key)); hot != m_nextSalts.end()) {
            key = m_made = std::string(*key) + saltMark + std::to_string(std::exchange(*hot, (*hot + 1) % m_salt));
        }
    }
    return key;
}

Result<std::optional<KeyField>> fieldFor(const KeyStream& today, const QString& keyBy, const std::stop_token& stop)
{
    return KeyPath::parse(keyBy).and_then([&](const KeyPath& path) -> Result<std::optional<KeyField>> {
        if (path.field.isEmpty()) {
            return std::nullopt;
        }
        if (!today.contents()) {
            return invalid("This workload has keys only, so it has no fields.", "Sample the topic again.");
        }
        return readKeyField(*today.contents(), path.field, stop).map([](KeyField field) {
            return std::optional(std::move(field));
        });
    });
}

Result<KeyStream> rekeyed(const KeyStream& today, const KeyChoice& choice, const std::stop_token& stop)
{
    return fieldFor(today, choice.keyBy, stop).and_then([&](const std::optional<KeyField>& field) {
        Rekeyer rekeyer(today, field ? &*field : nullptr, choice);
        KeyList keys(std::ssize(today.records()));
        for (auto& each : keys) {
            if (const Key key = rekeyer.next()) {
                each = QByteArrayView(*key).toByteArray();
            }
        }
        return keysFromList(keys);
    });
}

} // namespace topicscope
