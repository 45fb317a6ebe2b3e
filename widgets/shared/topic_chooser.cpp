#include "widgets/shared/topic_chooser.h"

#include "widgets/shared/controls.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QLineEdit>

namespace topicscope {

TopicChooser::TopicChooser(const QString& name, Workspace* workspace, const QString& noneLabel, Listing listing)
    : m_workspace(workspace), m_noneLabel(noneLabel), m_listing(listing)
{
    setObjectName(name);
    ui::padItems(this);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(8);
    if (workspace) {
        connect(&workspace->metadataPoller(), &Poller::updated, this, [this] { list(topic()); });
    }
    list({});
}

void TopicChooser::setTopic(const QString& topic)
{
    list(topic);
}

void TopicChooser::makeSearchable()
{
    setEditable(true);
    setInsertPolicy(NoInsert);
    completer()->setCompletionMode(QCompleter::PopupCompletion);
    completer()->setFilterMode(Qt::MatchContains);
    lineEdit()->setPlaceholderText("Type a part of the name");
    // Text that names no topic must not stand over the topic that is still chosen.
    connect(lineEdit(), &QLineEdit::editingFinished, this, [this] {
        if (!completer()->popup()->isVisible() && findText(currentText()) < 0) {
            setEditText(itemText(currentIndex()));
        }
    });
}

void TopicChooser::list(const QString& chosen)
{
    QStringList names{m_noneLabel};
    for (const Topic& each : m_workspace ? std::span(m_workspace->metadata().topics) : std::span<const Topic>()) {
        if (!each.internal || m_listing == WithInternal) {
            names.append(each.name);
        }
    }
    if (!chosen.isEmpty() && !names.contains(chosen)) {
        names.append(chosen);
    }
    const QSignalBlocker blocker(this);
    if (std::exchange(m_listed, names) != names) {
        clear();
        addItems(names);
    }
    // Setting the same index again would wipe what the user is typing.
    if (const int index = std::max(0, static_cast<int>(names.indexOf(chosen))); index != currentIndex()) {
        setCurrentIndex(index);
    }
}

} // namespace topicscope
