#pragma once

#include "models/tables/group_tables.h"
#include "widgets/shared/live_page.h"

class QLabel;
class QSplitter;

namespace topicscope {

class AgeLabel;
class Banner;
class DataTable;
class GroupPane;

/// A list of consumer groups, above the details of the selected group.
class GroupBrowser : public LivePage {
    Q_OBJECT

public:
    /// With `allTopics`, the browser is a page of its own. Otherwise it shows the groups of the topic given to
    /// `setTopic`.
    GroupBrowser(Workspace& workspace, bool allTopics);

    void setTopic(const QString& topic);
    /// Selects the group, at once or when the list arrives.
    void showGroup(const QString& name);
    /// Shows the selected group's members, or else its partitions.
    void showMembers(bool members);
    [[nodiscard]] QString selectedGroup() const;

signals:
    void partitionChosen(const QString& topic, int partition);
    void transactionsRequested();

protected:
    void refresh() override;

private:
    void showSelected();
    void divideHeight();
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
    QSplitter* m_splitter;
    bool m_dividedByUser = false;
};

} // namespace topicscope
