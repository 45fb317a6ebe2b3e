#pragma once

#include "models/tables/batch_tables.h"
#include "widgets/shared/live_page.h"

class QComboBox;
class QLabel;

namespace topicscope {

class Banner;
class DataTable;
class TopicChooser;

/// Compares a topic or this whole cluster with another, and copies chosen differences to this side.
class ComparePage : public LivePage {
public:
    using OpenWorkspaces = std::function<QList<Workspace*>()>;

    ComparePage(Workspace& workspace, OpenWorkspaces openWorkspaces);

    /// Starts from a selection of topics: none for the whole cluster, one, or two.
    void startWith(const QStringList& topics);

protected:
    /// A comparison is read when the page is shown, and on request.
    void refresh() override {}
    void showEvent(QShowEvent* event) override;

private:
    /// Null if that connection has been closed.
    [[nodiscard]] Workspace* other() const;
    void listConnections();
    void listOtherTopics(const QString& chosen);
    void compare();
    void showComparison(const Result<Comparison>& comparison);
    void copySelected();

    OpenWorkspaces m_openWorkspaces;
    QList<QPointer<Workspace>> m_listed;
    TopicChooser* m_topic;
    QComboBox* m_otherCluster;
    QComboBox* m_otherTopic;
    QLabel* m_count;
    Banner* m_messages;
    Banner* m_gaps;
    RowTable<Difference>* m_rows;
    DataTable* m_table;
    Task m_comparing;
};

} // namespace topicscope
