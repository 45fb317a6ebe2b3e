#pragma once

#include "models/workspace/workspace.h"
#include "widgets/connections/place.h"

#include <QFrame>

class QButtonGroup;
class QPushButton;

namespace topicscope {

class Favourites;
class TopicList;

/// The pages of a cluster in their sections, and below them its topics.
class Sidebar : public QFrame {
    Q_OBJECT

public:
    Sidebar(Workspace& workspace, Favourites& favourites);

    /// Shows where the user is, and whether Back and Forward lead anywhere. Emits no signal.
    void mark(const Place& place, const PlaceHistory& history);
    void setInternalShown(bool shown);

signals:
    void placeChosen(const topicscope::Place& place);
    /// -1 for Back, and 1 for Forward.
    void historyStepChosen(int step);

private:
    QLayout* buildSections(const Workspace& workspace);

    QPushButton* m_back;
    QPushButton* m_forward;
    QButtonGroup* m_pages;
    TopicList* m_topics;
};

} // namespace topicscope
