#pragma once

#include "models/formats/decimal.h"
#include "models/formats/json.h"
#include "models/formats/json_path.h"

#include <optional>
#include <string>
#include <vector>

namespace topicscope {

/// Conditions on JSON fields, such as `$.amount > 100 && $.items[*].sku == "a-1"`. Numbers compare exactly.
class JsonFilter {
public:
    enum class Test { Exists, Equal, Unequal, Less, AtMost, Greater, AtLeast, Contains };

    struct Time {
        /// The seconds since 1970 that the time's own clock shows.
        qint64 clockSeconds = 0;
        /// The digits after the point, without trailing zeros.
        QString fraction;
        std::optional<int> zoneSeconds;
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

    static Result<JsonFilter> parse(const QString& text);

    /// Absent if the text is not JSON.
    [[nodiscard]] std::optional<bool> matches(std::string_view json) const;

private:
    std::vector<Condition> m_conditions;
};

} // namespace topicscope
