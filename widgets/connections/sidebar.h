#pragma once

#include "models/tables/topic_tables.h"
#include "widgets/connections/place.h"
#include "widgets/shared/live_page.h"

class QButtonGroup;
class QPushButton;

namespace topicscope {

class DataTable;

/// The pages of a cluster, and below them its topics.
class Sidebar : public LivePage {
    Q_OBJECT

public:
    explicit Sidebar(Workspace& workspace);

    /// Shows where the user is, and whether Back and Forward lead anywhere. Emits no signal.
    void mark(const Place& place, const PlaceHistory& history);
    void setInternalShown(bool shown);

signals:
    void placeChosen(const topicscope::Place& place);
    /// -1 for Back, and 1 for Forward.
    void historyStepChosen(int step);

protected:
    void refresh() override;

private:
    void restoreMark();

    QPushButton* m_back;
    QPushButton* m_forward;
    QButtonGroup* m_pages;
    RowTable<TopicRow>* m_topics;
    DataTable* m_list;
    QString m_marked;
};

} // namespace topicscope
