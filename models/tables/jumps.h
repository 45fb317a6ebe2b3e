#pragma once

#include "models/tables/row_table.h"

namespace topicscope {

/// Somewhere to go, or something to do.
struct Jump {
    /// In the order in which equal matches are offered.
    enum class Kind { Tab, Page, Topic, Group, Connection, Action };

    Kind kind = Kind::Action;
    QString title;
    /// Its connection, or its shortcut.
    QString remark;
    std::function<void()> go;

    [[nodiscard]] QString key() const { return QString::number(static_cast<int>(kind)) + title + '\n' + remark; }
};

/// Those whose title, kind and remark have every word of the text, each once and the closest titles first.
std::vector<Jump> closestTo(const QString& text, const std::vector<Jump>& all, size_t most);
std::vector<Column<Jump>> jumpColumns();

} // namespace topicscope
