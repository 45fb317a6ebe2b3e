#pragma once

#include "models/tables/group_tables.h"
#include "widgets/shared/live_page.h"

class QLabel;

namespace topicscope {

class AgeLabel;
class Banner;
class DataTable;
class GroupPane;

/// A list of consumer groups above the one that is selected.
class GroupBrowser : public LivePage {
    Q_OBJECT

public:
    /// With `allTopics` it is a page of its own; otherwise `setTopic` names the topic whose groups it shows.
    GroupBrowser(Workspace& workspace, bool allTopics);

    void setTopic(const QString& topic);
    /// Selects the group now or, if the list has yet to arrive, then.
    void showGroup(const QString& name);
    [[nodiscard]] QString selectedGroup() const;

signals:
    void partitionChosen(const QString& topic, int partition);

protected:
    void refresh() override;

private:
    void showSelected();
    void askForRows();

    GroupPoller& m_groups;
    QString m_topic;
    QString m_awaited;
    QLabel* m_count;
    AgeLabel* m_listAge;
    Banner* m_problem;
    Banner* m_messages;
    RowTable<GroupRow>* m_rows;
    DataTable* m_table;
    GroupPane* m_pane;
};

} // namespace topicscope
