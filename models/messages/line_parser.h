#pragma once

#include "models/messages/record_file.h"

namespace topicscope {

/// Turns the lines of a file of the format Lines or JsonLines into records.
class LineParser {
public:
    explicit LineParser(const RecordFile& file);

    /// Absent for a line that is empty, or that is part of a record which goes on in the next line.
    std::optional<Result<Draft>> parse(std::string_view line);
    /// Fails if the input ended inside a record.
    [[nodiscard]] Result<> finish() const;
    /// What was assumed of the records so far.
    [[nodiscard]] const QStringList& notes() const { return m_notes; }
    [[nodiscard]] qint64 emptyLines() const { return m_emptyLines; }

private:
    [[nodiscard]] Result<Draft> parsePlain(std::string_view line) const;
    [[nodiscard]] Result<std::vector<Header>> parseHeaders(std::string_view text) const;
    [[nodiscard]] OwnedBytes fieldOf(std::string_view text) const;

    bool m_json;
    std::string m_keySeparator;
    ConsoleSyntax m_syntax;
    /// The lines so far of a record that is spread over several.
    std::string m_unfinished;
    std::int64_t m_unfinishedFrom = 0;
    std::int64_t m_lines = 0;
    QStringList m_notes;
    qint64 m_emptyLines = 0;
};

} // namespace topicscope
