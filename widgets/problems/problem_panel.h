#pragma once

#include "widgets/problems/remedies.h"
#include "widgets/shared/live_page.h"

class QBoxLayout;
class QLabel;
class QPushButton;
class QScrollArea;

namespace topicscope {

class Banner;
class ProblemRow;

/// The ranked list of a connection's problems, each with the buttons that examine or mend it.
class ProblemPanel : public LivePage {
    Q_OBJECT

public:
    ProblemPanel(Workspace& workspace, Banner* messages);

signals:
    /// While the list is unfolded, it takes all the room that it is given.
    void unfolded(bool unfolded);
    void remedyChosen(topicscope::Remedy remedy, const topicscope::Problem& problem);

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void showSummary(qsizetype entries);
    void fitList();
    void setMuted(const std::vector<Problem>& problems, bool muted);

    Banner* m_messages;
    QLabel* m_title;
    QLabel* m_note;
    QPushButton* m_showAll;
    QPushButton* m_showMuted;
    QBoxLayout* m_list;
    QScrollArea* m_scroller;
    /// By the key of the entry. A row stays while its problem does, so that its buttons keep the focus.
    std::map<QString, ProblemRow*> m_rows;
};

} // namespace topicscope
