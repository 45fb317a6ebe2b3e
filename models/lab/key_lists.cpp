#include "models/lab/key_lists.h"

#include "models/base/format.h"
#include "models/lab/csv_column.h"

#include <unordered_set>

namespace topicscope {
namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

/// Builds a stream from keys that may repeat.
class Collector {
public:
    Result<> add(Key key)
    {
        if (m_stream.records().size() >= limits::workloadRecords) {
            return fail(ErrorKind::InvalidInput,
                        QString("There are more than %1 keys.").arg(format::count(limits::workloadRecords)));
        }
        auto known = m_indexes.find(key);
        if (known == m_indexes.end()) {
            if (auto room = checkRoom(m_stream, key.value_or("")); !room) {
                return room;
            }
            known = m_indexes.insert(m_stream.addKey(key)).first;
        }
        m_stream.addRecord(*known);
        return {};
    }

    Result<> addText(std::string_view text, qint64 line, const Workload& workload)
    {
        // Concatenated files have a byte order mark at the start of each part.
        text.remove_prefix(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
        Result<> added;
        if (!text.empty()) {
            added = encodeKey(text, workload.encoding).and_then([this](const std::string& key) { return add(key); });
        } else {
            m_firstEmptyLine = m_emptyCount++ == 0 ? line : m_firstEmptyLine;
            if (workload.emptyText != EmptyText::Skip) {
                added = add(workload.emptyText == EmptyText::NullKey ? Key() : "");
            }
        }
        if (!added) {
            added.error().summary = QString("Line %1: %2").arg(line).arg(added.error().summary);
        }
        return added;
    }

    KeyStream take(const QString& unit = {}, EmptyText emptyText = {})
    {
        if (m_emptyCount > 0) {
            const std::array fates{"skipped", "read as the empty key", "read as the null key"};
            m_stream.addNote(QString("%1 (first on line %2) %3.")
                                 .arg(format::counted(m_emptyCount, "empty " + unit), format::count(m_firstEmptyLine),
                                      fates[static_cast<size_t>(emptyText)]));
        }
        return std::move(m_stream);
    }

private:
    /// Lets the set hold indexes and be searched by key, so that no key is stored twice.
    struct ByKey {
        using is_transparent = void;
        const KeyStream* stream;

        [[nodiscard]] Key keyOf(std::uint32_t index) const { return stream->key(index); }
        [[nodiscard]] static Key keyOf(Key key) { return key; }
        size_t operator()(auto value) const { return std::hash<Key>()(keyOf(value)); }
        bool operator()(auto left, auto right) const { return keyOf(left) == keyOf(right); }
    };

    KeyStream m_stream;
    std::unordered_set<std::uint32_t, ByKey, ByKey> m_indexes{0, ByKey{&m_stream}, ByKey{&m_stream}};
    qint64 m_emptyCount = 0;
    qint64 m_firstEmptyLine = 0;
};

} // namespace

Result<KeyStream> keysFromLines(const QString& text, const Workload& workload, const std::stop_token& stop)
{
    const QByteArray utf8 = text.toUtf8();
    std::string_view rest(utf8.constData(), utf8.size());
    Collector collector;
    for (qint64 line = 1; !rest.empty() && !stop.stop_requested(); ++line) {
        const size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
        if (const auto added = collector.addText(rest.substr(0, end), line, workload); !added) {
            return Failure(added.error());
        }
        rest.remove_prefix(std::min(end + (rest.substr(end).starts_with("\r\n") ? 2 : 1), rest.size()));
    }
    return collector.take("line", workload.emptyText);
}

Result<KeyStream> keysFromCsv(const QString& text, const Workload& workload, const std::stop_token& stop)
{
    Collector collector;
    return readCsvColumn(text.toUtf8(), workload.column,
                         [&](std::string_view cell, qint64 line) {
                             return stop.stop_requested() ? cancelled() : collector.addText(cell, line, workload);
                         })
        .map([&] { return collector.take("cell", workload.emptyText); });
}

Result<KeyStream> keysFromList(const KeyList& keys)
{
    Collector collector;
    for (const auto& key : keys) {
        if (const auto added = collector.add(key ? Key(std::string_view(key->constData(), key->size())) : std::nullopt);
            !added) {
            return Failure(added.error());
        }
    }
    return collector.take();
}

Result<> checkRoom(const KeyStream& stream, std::string_view key)
{
    if (key.size() > limits::keyBytes) {
        return fail(ErrorKind::InvalidInput, QString("A key is longer than %1 MiB.").arg(limits::keyBytes >> 20));
    }
    if (stream.keyBytes() + key.size() > limits::keyFileBytes) {
        return fail(ErrorKind::InvalidInput,
                    QString("The keys add up to more than %1 MiB.").arg(limits::keyFileBytes >> 20));
    }
    return {};
}

} // namespace topicscope
