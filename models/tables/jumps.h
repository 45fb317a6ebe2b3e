#pragma once

#include "models/tables/row_table.h"

namespace topicscope {

/// An entry in the locator: a place to go to, or an action to run.
struct Jump {
    /// In the order in which equal matches are offered.
    enum class Kind { Tab, Page, Topic, Group, Broker, Connector, Connection, Action };

    Kind kind = Kind::Action;
    QString title;
    /// The entry's connection or keyboard shortcut.
    QString remark;
    std::function<void()> go;
    /// Empty for the icon of the kind.
    QString icon;
    /// Of equal matches, the most familiar comes first. It is above 0 for a favourite or a place visited lately.
    qsizetype familiarity = 0;

    [[nodiscard]] QString key() const { return QString::number(static_cast<int>(kind)) + title + '\n' + remark; }
};

/// Returns the jumps whose title, kind and remark together contain every word of `text`, without duplicates, best title
/// match first.
std::vector<Jump> closestTo(const QString& text, const std::vector<Jump>& all, size_t most);
std::vector<Column<Jump>> jumpColumns();

} // namespace topicscope
