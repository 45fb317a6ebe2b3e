#include "models/query/tokens.h"

#include "models/base/format.h"
#include "models/query/query.h"

#include <QRegularExpression>

namespace topicscope::sql {

bool Token::isName() const
{
    return !text.isEmpty() && (text.front().isLetter() || QStringView(u"_\"`[").contains(text.front()));
}

bool Token::is(QStringView word) const
{
    return word.compare(isName() ? content() : text, Qt::CaseInsensitive) == 0;
}

QString Token::content() const
{
    if (text.size() < 2 || !QStringView(u"'\"`[").contains(text.front())) {
        return text;
    }
    return text.sliced(1).chopped(1).replace(QString(2, text.back()), text.back());
}

Result<Tokens> Tokens::ofSelect(const QString& sql)
{
    if (sql.size() > limits::sqlLength) {
        return invalid(
            QString("The query is longer than the limit of %1 characters.").arg(format::count(limits::sqlLength)));
    }
    if (sql.contains(QChar::Null)) {
        return invalid("The query holds a NUL character.");
    }
    static const QRegularExpression form(
        R"re(\G((?:[\s\x{a0}\x{feff}]++|--[^\r\n]*+|/\*.*?(?:\*/|\z))*+))re"
        R"re(('(?:[^']++|'')*+'|"(?:[^"]++|"")*+"|`(?:[^`]++|``)*+`|\[[^\]]*+\]|[\w$\x{a1}-\x{10ffff}]++|->>?|\|\||[<>=!]=|<>|.))re",
        QRegularExpression::DotMatchesEverythingOption);
    Tokens tokens;
    for (const auto& match : form.globalMatch(sql)) {
        // Text from a web page has no-break spaces, and SQLite knows neither those nor a lone CR as a line's end.
        const QString space = match.captured(1).replace(QChar::Nbsp, ' ').replace("\r\n", "\n").replace('\r', '\n');
        tokens.append({space, match.captured(2)});
    }
    while (tokens.matchesAt(tokens.size() - 1, {u";"})) {
        tokens.removeLast();
    }
    if (tokens.isEmpty()) {
        return invalid("The query is empty.", "Write one like: select count(*) from orders");
    }
    if (!tokens.matchesAt(0, {u"select"}) && !tokens.matchesAt(0, {u"with"}) && !tokens.matchesAt(0, {u"values"})) {
        return invalid(QString("A query can only read, so it starts with SELECT or WITH, and not with %1.")
                           .arg(tokens.front().text.left(40)));
    }
    if (std::ranges::any_of(tokens, [](const Token& token) { return token.text == ";"; })) {
        return invalid("There is more than one statement.", "Run one query at a time.");
    }
    return tokens;
}

bool Tokens::matchesAt(qsizetype start, std::initializer_list<QStringView> words) const
{
    return start >= 0 && start + std::ssize(words) <= size() &&
           std::equal(words.begin(), words.end(), begin() + start,
                      [](QStringView word, const Token& token) { return token.is(word); });
}

void Tokens::merge(qsizetype start, qsizetype end, const QString& text)
{
    (*this)[start].text = text;
    remove(start + 1, end - start - 1);
}

QString Tokens::joined() const
{
    QString text;
    for (const Token& token : *this) {
        text += token.space + token.text;
    }
    return text;
}

QStringList Tokens::quoteTopics(const std::function<bool(const QString&)>& isTopic)
{
    static const QRegularExpression partOfName(R"(\A[\w./:-]+\z)");
    QStringList names;
    // For each open parenthesis: whether it is inside a FROM clause at this moment.
    QList<bool> inFrom{false};
    for (qsizetype i = 0; i + 1 < size(); ++i) {
        const QString word = at(i).text.toLower();
        if (word == "(") {
            inFrom.append(inFrom.back());
        } else if (word == ")" && inFrom.size() > 1) {
            inFrom.removeLast();
        } else if (word == "from" && !matchesAt(i - 1, {u"distinct"})) {
            inFrom.back() = true;
        } else if (QStringList{"select", "where", "group", "order", "window", "limit"}.contains(word)) {
            inFrom.back() = false;
        }
        if (!inFrom.back() || (word != "from" && word != "join" && word != "," && word != "(")) {
            continue;
        }
        QString name = at(i + 1).content();
        qsizetype end = i + 2;
        for (;
             name.contains(partOfName) && end < size() && at(end).space.isEmpty() && at(end).text.contains(partOfName);
             ++end) {
            name += at(end).text;
        }
        if (isTopic(name)) {
            names.append(name);
            if (word == "from" || word == "join" || end > i + 2) {
                merge(i + 1, end, quotedName(name));
            }
        }
    }
    names.removeDuplicates();
    return names;
}

Result<> Tokens::foldTimes(const TimeBasis& basis)
{
    for (qsizetype i = 0; i + 3 < size(); ++i) {
        if ((matchesAt(i, {u"ago", u"("}) || matchesAt(i, {u"millis", u"("})) && at(i + 2).isString() &&
            matchesAt(i + 3, {u")"})) {
            const auto ms = basis.valueOf(at(i).content().toLower(), at(i + 2).content());
            if (!ms) {
                return Failure(ms.error());
            }
            merge(i, i + 4, QString("(%1)").arg(*ms));
        }
    }
    return {};
}

} // namespace topicscope::sql
