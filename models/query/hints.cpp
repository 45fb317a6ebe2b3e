#include "models/query/hints.h"

#include <QRegularExpression>

namespace topicscope::sql {

QStringList hintsOn(const Tokens& tokens)
{
    // A space follows each token. The content of a string is left out, unless it is true or false.
    QString shape = " ";
    for (const Token& token : tokens) {
        const bool isTruth = token.text == "'true'" || token.text == "'false'";
        const bool isJson = token.isString() && QStringView(u"\"[{").contains(token.text[1]);
        shape += (token.isString() && !isTruth ? QString(isJson ? "json" : "''") : token.text.toLower()) + ' ';
    }
    QStringList hints;
    for (const auto& [pattern, hint] :
         {std::pair{R"( key (?:[<>]=?|between) (?:- )?\d)",
                    "The key is text, so '20' is greater than '100'. To compare numbers, write cast(key as integer)."},
          {R"( \|\| (?:\S+ \. )?(?:key|value|headers) ->)",
           "|| binds before the ->> that follows it. Put the field in parentheses: || (value ->> 'id')."},
          {R"( -> '' (?:==?|!=|<>|in \() '')",
           "The -> operator returns JSON, so strings keep their quotes. To compare the text, write ->>."},
          {R"( ->> '' (?:==?|!=|<>) '(?:true|false)')",
           "JSON's true and false are returned as 1 and 0. To match them, write true or false without quotes."},
          {R"( (?:(?:date|time|datetime) \(|strftime \( '' ,) (?:\S+ \. )?timestamp (?:\)|,))",
           "The timestamp column is in milliseconds. Write time_text(timestamp), or date(timestamp / 1000, "
           "'unixepoch')."}}) {
        if (shape.contains(QRegularExpression(pattern))) {
            hints.append(hint);
        }
    }
    return hints;
}

} // namespace topicscope::sql
