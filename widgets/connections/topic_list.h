#pragma once

#include "models/tables/topic_tree.h"
#include "widgets/shared/live_page.h"

namespace topicscope {

class DataTable;
class Favourites;

/// The sidebar's topics, with their filter.
class TopicList : public LivePage {
    Q_OBJECT

public:
    TopicList(Workspace& workspace, Favourites& favourites);

    /// Highlights the open topic, or none. Emits no signal.
    void mark(const QString& topic);
    void setInternalShown(bool shown);

signals:
    void topicChosen(const QString& topic);

protected:
    void refresh() override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void restoreMark();
    void toggleFolder(const QString& key);
    /// Left closes a folder or goes up to the enclosing one, and Right opens a folder.
    void moveSideways(bool right);
    void showMenu(const QPoint& position);

    Favourites& m_favourites;
    TopicTree* m_tree;
    DataTable* m_list;
    QString m_marked;
    /// Whether the marked topic's folders have been opened. After that, the user may close them.
    bool m_revealed = true;
};

} // namespace topicscope
