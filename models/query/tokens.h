#pragma once

#include "models/query/functions.h"

namespace topicscope::sql {

/// A word, a quoted name, a string, a number or a sign of a statement.
struct Token {
    /// The white space and the comments before it.
    QString space;
    QString text;

    /// Keywords and names compare in any letter case, with or without quotes. A string is never a name.
    [[nodiscard]] bool is(QStringView word) const;
    [[nodiscard]] bool isName() const;
    [[nodiscard]] bool isString() const { return text.size() > 1 && text.startsWith('\'') && text.endsWith('\''); }
    /// Without its quotes.
    [[nodiscard]] QString content() const;
};

class Tokens : public QList<Token> {
public:
    /// Refuses anything but one SELECT.
    static Result<Tokens> ofSelect(const QString& sql);

    /// Whether the tokens from `start` on are these words. False for a place outside the statement.
    [[nodiscard]] bool matchesAt(qsizetype start, std::initializer_list<QStringView> words) const;
    /// Puts one token in place of those from `start` up to `end`.
    void merge(qsizetype start, qsizetype end, const QString& text);
    [[nodiscard]] QString joined() const;

    /// Returns the names that stand where a table can, and for which `isTopic` holds. Puts quotes around such a name if
    /// it has dots or hyphens, since SQL would take it apart.
    QStringList quoteTopics(const std::function<bool(const QString&)>& isTopic);
    /// Replaces each ago('…') and millis('…') by its number, which can then narrow any read.
    Result<> foldTimes(const TimeBasis& basis);
};

} // namespace topicscope::sql
