#include "models/lab/workload.h"

#include "models/base/files.h"
#include "models/base/format.h"
#include "models/lab/key_lists.h"
#include "models/lab/rekey.h"

#include <QUuid>
#include <QtEndian>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <random>

namespace topicscope {
namespace {

template <class Integer>
Result<std::string> encodeInteger(std::string_view text)
{
    Integer value = 0;
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), value);
    if (problem != std::errc() || end != text.end()) {
        return fail(ErrorKind::InvalidInput,
                    QString("%1 is not a %2-bit integer.").arg(keyText(text)).arg(sizeof value * 8));
    }
    std::string bytes(sizeof value, '\0');
    qToBigEndian(value, bytes.data());
    return bytes;
}

Result<std::string> encodeHex(std::string_view text)
{
    QByteArray digits = QByteArrayView(text).toByteArray().toLower().replace(' ', "");
    digits = digits.startsWith("0x") ? digits.mid(2) : digits;
    const QByteArray bytes = QByteArray::fromHex(digits);
    if (bytes.toHex() != digits) {
        return fail(ErrorKind::InvalidInput, QString("%1 is not hex.").arg(keyText(text)), {},
                    "Write each byte as two hex digits.");
    }
    return bytes.toStdString();
}

/// Returns a function that maps a record to its key number, from 1. Avoids the standard distributions, whose output
/// differs between libraries.
std::function<int(int record)> numbering(const Workload& workload, int distinct)
{
    std::mt19937_64 engine(workload.seed);
    if (workload.pattern == KeyPattern::Uniform) {
        return [engine, distinct](int) mutable { return static_cast<int>(engine() % distinct) + 1; };
    }
    if (workload.pattern != KeyPattern::Zipf) {
        return [distinct](int record) { return record % distinct + 1; };
    }
    std::vector<double> cumulative(distinct);
    double total = 0;
    for (int rank = 0; rank < distinct; ++rank) {
        cumulative[rank] = total += std::pow(rank + 1, -workload.zipfExponent);
    }
    return [engine, cumulative = std::move(cumulative)](int) mutable {
        const double draw = std::ldexp(static_cast<double>(engine() >> 11), -53) * cumulative.back();
        return static_cast<int>(std::ranges::lower_bound(cumulative, draw) - cumulative.begin()) + 1;
    };
}

std::function<Result<std::string>(int number)> naming(const Workload& workload)
{
    if (workload.pattern == KeyPattern::Uuid) {
        return [engine = std::mt19937_64(workload.seed), hex = workload.encoding == KeyEncoding::Hex](int) mutable {
            // The version and variant bits of a random UUID.
            const std::array halves{qToBigEndian<quint64>((engine() & ~0xf000ULL) | 0x4000ULL),
                                    qToBigEndian<quint64>((engine() >> 2) | (1ULL << 63))};
            const QByteArray bytes(reinterpret_cast<const char*>(halves.data()), sizeof halves);
            return (hex ? bytes : QUuid::fromRfc4122(bytes).toByteArray(QUuid::WithoutBraces)).toStdString();
        };
    }
    const bool bare = workload.pattern == KeyPattern::Sequential || workload.numericKeys();
    const QString text = bare ? "{n}" : workload.keyTemplate;
    std::vector<std::string> parts;
    for (const QString& part : text.split("{n}")) {
        parts.push_back(part.toStdString());
    }
    return [parts, encoding = workload.encoding](int number) {
        const std::string digits =
            encoding == KeyEncoding::Hex ? QString::asprintf("%08x", number).toStdString() : std::to_string(number);
        std::string key = parts.front();
        for (size_t i = 1; i < parts.size(); ++i) {
            key.append(digits).append(parts[i]);
        }
        return encodeKey(key, encoding);
    };
}

Result<KeyStream> keysFromPattern(const Workload& workload, const std::stop_token& stop)
{
    KeyStream stream;
    if (workload.pattern == KeyPattern::None) {
        const std::uint32_t null = stream.addKey(std::nullopt);
        for (int record = 0; record < workload.records; ++record) {
            stream.addRecord(null);
        }
        return stream;
    }
    if (workload.pattern == KeyPattern::Uuid && workload.numericKeys()) {
        return fail(ErrorKind::InvalidInput, "A UUID does not fit an integer.", {},
                    "Choose UTF-8 for its text, or hex for its 16 bytes.");
    }
    const bool allNew = workload.pattern == KeyPattern::Sequential || workload.pattern == KeyPattern::Uuid;
    const bool numbered = workload.numericKeys() || workload.keyTemplate.contains("{n}");
    int distinct = 1;
    if (allNew) {
        distinct = workload.records;
    } else if (numbered) {
        distinct = workload.distinctKeys;
    }
    if (!allNew && !numbered) {
        stream.addNote("The template has no {n}, so every record has the same key.");
    }
    const auto numberOf = numbering(workload, distinct);
    const auto keyOf = naming(workload);
    constexpr auto unused = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> indexOfNumber(distinct + 1, unused);
    for (int record = 0; record < workload.records && !stop.stop_requested(); ++record) {
        const int number = numberOf(record);
        if (indexOfNumber[number] == unused) {
            const auto key = keyOf(number);
            if (const auto added = key.and_then([&](const std::string& bytes) { return checkRoom(stream, bytes); });
                !added) {
                return Failure(added.error());
            }
            indexOfNumber[number] = stream.addKey(*key);
        }
        stream.addRecord(indexOfNumber[number]);
    }
    return stream;
}

Result<KeyStream> fromFile(const Workload& workload, const std::stop_token& stop)
{
    if (workload.file.isEmpty()) {
        return fail(ErrorKind::InvalidInput, "Choose the file that holds the keys.");
    }
    return readFile(workload.file, limits::keyFileBytes).and_then([&](const QByteArray& bytes) {
        return decodeText(bytes)
            .and_then([&](const QString& text) {
                return workload.pattern == KeyPattern::CsvColumn ? keysFromCsv(text, workload, stop)
                                                                 : keysFromLines(text, workload, stop);
            })
            .map_error([&](Error error) {
                error.summary = workload.file + ": " + error.summary;
                return error;
            });
    });
}

Result<KeyStream> sampledStream(const Workload& workload, const std::stop_token& stop)
{
    auto stream = keysFromList(workload.sampled);
    if (stream) {
        stream->setContents(workload.contents);
    }
    if (stream && !workload.rekey.isToday()) {
        stream = rekeyed(*stream, workload.rekey, stop);
    }
    if (stream) {
        stream->setContents(workload.contents);
    }
    return stream;
}

Result<KeyStream> buildKeyStream(const Workload& workload, const std::stop_token& stop)
{
    if (!workload.listed()) {
        return keysFromPattern(workload, stop);
    }
    if (workload.pattern == KeyPattern::Pasted) {
        return keysFromLines(workload.pasted, workload, stop);
    }
    if (workload.pattern == KeyPattern::Sampled) {
        return sampledStream(workload, stop);
    }
    return fromFile(workload, stop);
}

} // namespace

bool Workload::numericKeys() const
{
    return pattern != KeyPattern::Sampled && (encoding == KeyEncoding::Int32 || encoding == KeyEncoding::Int64);
}

QString Workload::keyEncodingName() const
{
    return keyEncodingNames[static_cast<int>(pattern == KeyPattern::Sampled ? KeyEncoding::Utf8 : encoding)];
}

QString KeyChoice::name() const
{
    const QString source = keyBy.isEmpty() ? "key" : keyBy;
    return salt > 0 ? source + ", salted " + format::counted(salt, "way") : source;
}

Result<std::string> encodeKey(std::string_view text, KeyEncoding encoding)
{
    switch (encoding) {
    case KeyEncoding::Int32:
        return encodeInteger<qint32>(text);
    case KeyEncoding::Int64:
        return encodeInteger<qint64>(text);
    case KeyEncoding::Hex:
        return encodeHex(text);
    case KeyEncoding::Utf8:
        break;
    }
    return std::string(text);
}

Result<std::shared_ptr<const KeyStream>> generateKeys(const Workload& workload, const std::stop_token& stop)
{
    auto stream = buildKeyStream(workload, stop);
    if (!stream || stop.stop_requested()) {
        return stream ? cancelled() : Failure(stream.error());
    }
    if (stream->records().empty()) {
        return fail(ErrorKind::InvalidInput, "There are no keys yet.", {},
                    workload.pattern == KeyPattern::Sampled ? "Sample a topic." : "Give one key on each line.");
    }
    return std::make_shared<const KeyStream>(std::move(*stream));
}

} // namespace topicscope
