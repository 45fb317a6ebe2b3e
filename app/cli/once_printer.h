#pragma once

#include "app/program.h"

#include <QStringList>

namespace topicscope::cli {

/// Each report of progress repeats what still holds, so a line is printed only the first time it comes.
class OncePrinter {
public:
    void print(const QStringList& lines)
    {
        for (const QString& line : lines) {
            if (!m_printed.contains(line)) {
                printMessage(m_printed.emplaceBack(line));
            }
        }
    }

    /// Lines that begin so are printed again if they come back.
    void forget(const QString& beginning)
    {
        m_printed.removeIf([&](const QString& line) { return line.startsWith(beginning); });
    }

private:
    QStringList m_printed;
};

} // namespace topicscope::cli
