#pragma once

#include "models/base/error.h"

#include <functional>
#include <random>
#include <string>
#include <vector>

namespace topicscope {

namespace limits {
constexpr int templateCharacters = 1'000'000;
constexpr int zipfValues = 1'000'000;
constexpr int templateText = 1'000'000;
} // namespace limits

/// Text with blanks such as `{{int 1 100}}`, which are filled in anew for each record. docs/messages.md lists them.
class ValueTemplate {
public:
    /// What a blank draws on.
    struct Draw {
        std::mt19937_64& engine;
        /// Counts the records from 0.
        std::int64_t record = 0;
        std::int64_t nowMs = 0;
        /// The record's key, for `{{key}}`.
        std::string_view key;
    };

    static Result<ValueTemplate> parse(const QString& text);
    /// One line for each kind of blank, with an example.
    static QString help();

    [[nodiscard]] std::string fill(const Draw& draw) const;
    [[nodiscard]] bool usesKey() const { return m_usesKey; }

    using Part = std::function<void(std::string& text, const Draw& draw)>;

private:
    std::vector<Part> m_parts;
    bool m_usesKey = false;
};

} // namespace topicscope
