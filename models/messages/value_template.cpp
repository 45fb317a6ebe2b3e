#include "models/messages/value_template.h"

#include "models/messages/draft.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QUuid>
#include <QtEndian>

#include <cmath>

namespace topicscope {
namespace {

using TemplatePart = ValueTemplate::Part;
using Draw = ValueTemplate::Draw;

// The standard distributions differ between libraries, and a seed must give the same records everywhere.
double fraction(const Draw& draw)
{
    return std::ldexp(static_cast<double>(draw.engine() >> 11), -53);
}

/// Each of these returns null if the arguments do not fit.
TemplatePart choiceBlank(const QString& arguments)
{
    std::vector<std::string> choices;
    for (const QString& each : arguments.split('|')) {
        choices.push_back(each.trimmed().toStdString());
    }
    const bool splitByCommas = choices.size() == 1 && arguments.contains(',');
    return arguments.isEmpty() || splitByCommas ? TemplatePart() : [choices](std::string& text, const Draw& draw) {
        text += choices[draw.engine() % choices.size()];
    };
}

/// Absent unless each word is a number, and there are from `fewest` to `most` of them.
template <class Number>
std::optional<std::vector<Number>> numbersIn(const QString& arguments, size_t fewest, size_t most)
{
    std::vector<Number> numbers;
    for (const QString& word : arguments.simplified().split(' ', Qt::SkipEmptyParts)) {
        bool valid = false;
        if constexpr (std::is_integral_v<Number>) {
            numbers.push_back(word.toLongLong(&valid));
        } else {
            numbers.push_back(word.toDouble(&valid));
        }
        if (!valid || !(std::abs(static_cast<double>(numbers.back())) <= 4e18)) {
            return std::nullopt;
        }
    }
    return numbers.size() >= fewest && numbers.size() <= most ? std::optional(numbers) : std::nullopt;
}

TemplatePart intBlank(const QString& arguments)
{
    const auto range = numbersIn<std::int64_t>(arguments, 2, 2);
    if (!range || range->front() > range->back()) {
        return nullptr;
    }
    return [least = range->front(), count = range->back() - range->front() + 1](std::string& text, const Draw& draw) {
        text += std::to_string(least + static_cast<std::int64_t>(draw.engine() % count));
    };
}

TemplatePart decimalBlank(const QString& arguments)
{
    const auto given = numbersIn<double>(arguments, 2, 3);
    const double digits = given && given->size() == 3 ? given->back() : 2;
    const double scale = std::pow(10, digits);
    if (!given || digits < 0 || digits > 15 || digits != std::floor(digits) ||
        std::max(std::abs((*given)[0]), std::abs((*given)[1])) * scale > 1e15) {
        return nullptr;
    }
    // Drawn in units of the last decimal, so that no rounding leaves the range or favours its middle.
    std::int64_t least = std::llround((*given)[0] * scale);
    std::int64_t most = std::llround((*given)[1] * scale);
    least += least / scale < (*given)[0] ? 1 : 0;
    most -= most / scale > (*given)[1] ? 1 : 0;
    return least > most ? TemplatePart() : [=](std::string& text, const Draw& draw) {
        const std::int64_t units = least + static_cast<std::int64_t>(draw.engine() % (most - least + 1));
        text += QByteArray::number(units / scale, 'f', static_cast<int>(digits)).toStdString();
    };
}

TemplatePart zipfBlank(const QString& arguments)
{
    const auto given = numbersIn<double>(arguments, 1, 2);
    const double exponent = given && given->size() == 2 ? given->back() : 1.1;
    if (!given || given->front() < 1 || given->front() > limits::zipfValues || exponent < 0 || exponent > 5) {
        return nullptr;
    }
    const auto cumulative = std::make_shared<std::vector<double>>(static_cast<size_t>(given->front()));
    double total = 0;
    for (int rank = 1; double& each : *cumulative) {
        each = total += std::pow(rank++, -exponent);
    }
    return [cumulative](std::string& text, const Draw& draw) {
        text += std::to_string(std::ranges::lower_bound(*cumulative, fraction(draw) * cumulative->back()) -
                               cumulative->begin() + 1);
    };
}

TemplatePart counterBlank(const QString& arguments)
{
    const auto given = numbersIn<std::int64_t>(arguments, 0, 1);
    if (!given) {
        return nullptr;
    }
    return [first = given->empty() ? 1 : given->front()](std::string& text, const Draw& draw) {
        text += std::to_string(first + draw.record);
    };
}

TemplatePart textBlank(const QString& arguments)
{
    const auto given = numbersIn<std::int64_t>(arguments, 1, 1);
    if (!given || given->front() < 0 || given->front() > limits::templateText) {
        return nullptr;
    }
    return [length = given->front()](std::string& text, const Draw& draw) {
        std::generate_n(std::back_inserter(text), length, [&] { return static_cast<char>('a' + draw.engine() % 26); });
    };
}

void writeUuid(std::string& text, const Draw& draw)
{
    // The version and variant bits of a random UUID.
    const std::array halves{qToBigEndian<quint64>((draw.engine() & ~0xf000ULL) | 0x4000ULL),
                            qToBigEndian<quint64>((draw.engine() >> 2) | (1ULL << 63))};
    text += QUuid::fromRfc4122(QByteArrayView(reinterpret_cast<const char*>(halves.data()), sizeof halves))
                .toByteArray(QUuid::WithoutBraces)
                .toStdString();
}

std::function<TemplatePart(const QString&)> withoutArguments(const TemplatePart& part)
{
    return [part](const QString& arguments) { return arguments.isEmpty() ? part : nullptr; };
}

std::string isoTime(const Draw& draw)
{
    return QDateTime::fromMSecsSinceEpoch(draw.nowMs, Qt::UTC).toString(Qt::ISODateWithMs).toStdString();
}

struct BlankKind {
    QString name;
    QString example;
    QString meaning;
    std::function<TemplatePart(const QString& arguments)> make;
};

const std::vector<BlankKind>& blankKinds()
{
    static const std::vector<BlankKind> all{
        {"choice", "{{choice open|paid|paid}}", "one of these, separated by bars", choiceBlank},
        {"int", "{{int 1 100}}", "from 1 up to 100 (18 digits at most)", intBlank},
        {"decimal", "{{decimal 1 500 2}}", "1 up to 500, with 2 decimals (15 digits at most)", decimalBlank},
        {"zipf", "{{zipf 1000 1.1}}", "1 to 1000 (a million at most), with 1 the most frequent", zipfBlank},
        {"counter", "{{counter 1}}", "counts up from 1", counterBlank},
        {"text", "{{text 20}}", "20 random letters (a million at most)", textBlank},
        {"uuid", "{{uuid}}", "a random UUID", withoutArguments(writeUuid)},
        {"time", "{{time}}", "the time of sending, in ISO 8601",
         withoutArguments([](std::string& text, const Draw& draw) { text += isoTime(draw); })},
        {"date", "{{date}}", "the day of sending, in UTC",
         withoutArguments([](std::string& text, const Draw& draw) { text += isoTime(draw).substr(0, 10); })},
        {"millis", "{{millis}}", "the time of sending, in milliseconds",
         withoutArguments([](std::string& text, const Draw& draw) { text += std::to_string(draw.nowMs); })},
        {"key", "{{key}}", "the record's key",
         withoutArguments([](std::string& text, const Draw& draw) { text += draw.key; })},
    };
    return all;
}

Result<TemplatePart> blankOf(const QString& name, const QString& arguments)
{
    if (name == "schema") {
        return invalid("{{schema}} must be the whole template.");
    }
    const auto kind = std::ranges::find(blankKinds(), name.toLower(), &BlankKind::name);
    if (kind == blankKinds().end()) {
        QStringList names;
        std::ranges::transform(blankKinds(), std::back_inserter(names), &BlankKind::name);
        return invalid(QString("A template has no placeholder named '%1'.").arg(name.left(40)),
                       "The placeholders are " + names.join(", ") + '.');
    }
    if (TemplatePart part = kind->make(arguments)) {
        return part;
    }
    return invalid(QString("The placeholder %1 cannot take '%2'.").arg(kind->name, arguments.left(60)),
                   QString("Write it like %1: %2.").arg(kind->example, kind->meaning));
}

} // namespace

Result<ValueTemplate> ValueTemplate::parse(const QString& text)
{
    if (text.size() > limits::templateCharacters) {
        return invalid("A template can have at most a million characters.");
    }
    // JSON never has two opening braces in a row, and a blank starts at the last two.
    static const QRegularExpression opening(R"(\{\{\s*([A-Za-z]\w*))");
    ValueTemplate parsed;
    qsizetype done = 0;
    const auto addLiteral = [&](qsizetype end) {
        parsed.m_parts.emplace_back([literal = text.mid(done, end - done).toStdString()](
                                        std::string& filled, const Draw&) { filled += literal; });
    };
    int tables = 0;
    for (auto blank = opening.match(text); blank.hasMatch(); blank = opening.match(text, done)) {
        const qsizetype end = text.indexOf("}}", blank.capturedEnd());
        if (end < 0) {
            return invalid(QString("The placeholder %1 lacks its closing }}.").arg(blank.captured().left(40)));
        }
        if (tables += blank.captured(1).toLower() == "zipf" ? 1 : 0; tables > 20) {
            return invalid("A template can have at most 20 zipf placeholders.");
        }
        const auto part =
            blankOf(blank.captured(1), text.mid(blank.capturedEnd(), end - blank.capturedEnd()).trimmed());
        if (!part) {
            return Failure(part.error());
        }
        parsed.m_usesKey |= blank.captured(1).toLower() == "key";
        addLiteral(blank.capturedStart());
        parsed.m_parts.push_back(*part);
        done = end + 2;
    }
    addLiteral(text.size());
    return parsed;
}

QString ValueTemplate::help()
{
    QStringList lines;
    for (const BlankKind& kind : blankKinds()) {
        lines.append(kind.example.leftJustified(27) + kind.meaning);
    }
    return lines.join('\n');
}

std::string ValueTemplate::fill(const Draw& draw) const
{
    std::string text;
    // Past this size no record can be sent, so the rest need not be made.
    for (auto part = m_parts.begin(); part != m_parts.end() && text.size() <= limits::recordBytes; ++part) {
        (*part)(text, draw);
    }
    return text;
}

} // namespace topicscope
