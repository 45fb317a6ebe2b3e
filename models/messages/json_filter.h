#pragma once

#include "models/formats/decimal.h"
#include "models/formats/json.h"
#include "models/formats/json_path.h"

#include <optional>
#include <string>
#include <vector>

namespace topicscope {

/// Conditions on JSON fields, such as `$.amount > 100 && !($.status in ("open", "held"))`. Numbers compare exactly.
class JsonFilter {
public:
    enum class Test { Exists, Equal, Unequal, Less, AtMost, Greater, AtLeast, Contains };

    struct Time {
        /// The seconds since 1970 that the time's own clock shows.
        qint64 clockSeconds = 0;
        /// The digits after the point, without trailing zeros.
        QString fraction;
        std::optional<int> zoneSeconds;

        static std::optional<Time> parse(std::string_view text);
    };

    struct Condition {
        JsonPath path;
        Test test = Test::Exists;
        Json literal;
        std::optional<Decimal> number;
        /// If the literal is a number in quotes, and the test is of order.
        std::optional<Decimal> quotedNumber;
        /// If the literal is a time.
        std::optional<Time> time;
    };

    struct Expression {
        enum class Kind { Single, Not, All, Any };

        Kind kind = Kind::Single;
        /// For Kind::Single.
        Condition condition;
        std::vector<Expression> parts;
    };

    static Result<JsonFilter> parse(const QString& text);
    /// The text of a filter that asks for all of these.
    static QString allOf(QStringList filters);

    /// Absent if the text is not JSON.
    [[nodiscard]] std::optional<bool> matches(std::string_view json) const;
    /// The last name on each condition's path.
    [[nodiscard]] std::vector<std::string> testedMembers() const;

private:
    Expression m_expression;
};

} // namespace topicscope
