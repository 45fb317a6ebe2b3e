#include "models/profiles/properties.h"

#include "models/base/bytes.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

QStringList linesOf(const QString& text)
{
    static const QRegularExpression ending("\r\n|\r|\n");
    return text.split(ending);
}

QStringView withoutIndent(QStringView line)
{
    while (!line.isEmpty() && line.front().isSpace()) {
        line = line.sliced(1);
    }
    return line;
}

bool isContinued(QStringView line)
{
    const auto other = std::find_if(line.rbegin(), line.rend(), [](QChar each) { return each != '\\'; });
    return (other - line.rbegin()) % 2 == 1;
}

QChar escaped(QChar letter)
{
    const qsizetype index = QStringView(u"tnrf").indexOf(letter);
    return index < 0 ? letter : QStringView(u"\t\n\r\f")[index];
}

Result<Property> parseEntry(QStringView entry, int line)
{
    Property property{.line = line};
    QString* part = &property.key;
    for (qsizetype at = 0; at < entry.size(); ++at) {
        if (part == &property.key && (entry[at] == '=' || entry[at] == ':' || entry[at].isSpace())) {
            part = &property.value;
            const QStringView rest = withoutIndent(entry.sliced(at));
            at = entry.size() - rest.size() - (rest.startsWith('=') || rest.startsWith(':') ? 0 : 1);
        } else if (entry[at] != '\\' || at + 1 == entry.size()) {
            part->append(entry[at]);
        } else if (entry[++at] != 'u') {
            part->append(escaped(entry[at]));
        } else {
            const QStringView digits = entry.mid(at + 1, 4);
            bool isHex = false;
            part->append(QChar(digits.toUShort(&isHex, 16)));
            if (!isHex || digits.size() < 4) {
                return invalid(QString("Line %1 has a \\u without four hex digits.").arg(line),
                               "In a Java properties file, a backslash is written twice.");
            }
            at += 4;
        }
    }
    property.value = property.value.trimmed();
    return property;
}

struct JaasToken {
    QString text;
    bool quoted = false;

    [[nodiscard]] bool is(QChar sign) const { return !quoted && text == sign; }
};

Result<QList<JaasToken>> tokensOf(QStringView text)
{
    QList<JaasToken> tokens;
    const auto isSign = [](QChar each) { return each == '=' || each == ';'; };
    for (text = withoutIndent(text); !text.isEmpty(); text = withoutIndent(text)) {
        const QChar first = text.front();
        qsizetype at = 1;
        if (first == '"' || first == '\'') {
            JaasToken& token = tokens.emplace_back(JaasToken{.quoted = true});
            for (; at < text.size() && text[at] != first; ++at) {
                const bool isEscape = text[at] == '\\' && at + 1 < text.size();
                at += isEscape ? 1 : 0;
                token.text += isEscape ? escaped(text[at]) : text[at];
            }
            if (at++ == text.size()) {
                return invalid("sasl.jaas.config has a quote that is never closed.");
            }
        } else {
            while (!isSign(first) && at < text.size() && !isSign(text[at]) && !text[at].isSpace()) {
                ++at;
            }
            tokens.append({text.first(at).toString()});
        }
        text = text.sliced(at);
    }
    return tokens;
}

} // namespace

Result<QList<Property>> parseJavaProperties(const QString& text)
{
    QList<Property> properties;
    const QStringList lines = linesOf(text);
    for (int index = 0; index < lines.size(); ++index) {
        QStringView line = withoutIndent(lines[index]);
        if (line.isEmpty() || line.startsWith('#') || line.startsWith('!')) {
            continue;
        }
        const int first = index + 1;
        QString entry;
        // Java does not continue a line whose backslash has spaces after it, but the author meant it to continue.
        while (isContinued(line.trimmed())) {
            entry += line.trimmed().chopped(1);
            line = index + 1 < lines.size() ? withoutIndent(lines[++index]) : QStringView();
        }
        auto property = parseEntry(entry.append(line), first);
        if (!property) {
            return Failure(property.error());
        }
        properties.append(*property);
    }
    return properties;
}

QList<Property> parsePlainProperties(const QString& text)
{
    QList<Property> properties;
    int number = 0;
    for (const QString& line : linesOf(text)) {
        ++number;
        if (const QString entry = line.trimmed(); !entry.isEmpty() && !entry.startsWith('#')) {
            properties.append({entry.section('=', 0, 0).trimmed(), entry.section('=', 1).trimmed(), number});
        }
    }
    return properties;
}

Property takeLast(QList<Property>& properties, const QString& key)
{
    Property found;
    properties.removeIf([&](const Property& each) {
        const bool named = each.key.toLower() == key;
        found = named ? each : found;
        return named;
    });
    return found;
}

Result<QMap<QString, QString>> parseJaas(const QString& text)
{
    return tokensOf(text).and_then([](QList<JaasToken> tokens) -> Result<QMap<QString, QString>> {
        const bool ended = !tokens.isEmpty() && tokens.back().is(';');
        if (ended) {
            tokens.removeLast();
        }
        QMap<QString, QString> options;
        qsizetype at = 2;
        for (; at + 2 < tokens.size() && tokens[at + 1].is('=') && !tokens[at + 2].is(';'); at += 3) {
            options.insert(tokens[at].text, tokens[at + 2].text);
        }
        if (at != tokens.size() || (!ended && options.isEmpty())) {
            return invalid("sasl.jaas.config is not of the form: LoginModule required name=\"value\" …;",
                           "Check its quotes, and that each line but its last ends in a backslash.");
        }
        return options;
    });
}

} // namespace topicscope
