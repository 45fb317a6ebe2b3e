#pragma once

#include "models/workspace/workspace.h"

#include <QPointer>
#include <QWidget>

namespace topicscope {

/// A page that follows some of a workspace's pollers while it is on screen, and costs nothing while it is not.
class LivePage : public QWidget {
public:
    explicit LivePage(Workspace& workspace);
    ~LivePage() override { setViewing(false); }

protected:
    /// Draws the page from the workspace's present state.
    virtual void refresh() = 0;
    /// While the page is on screen, it counts as a viewer of each poller, and is refreshed as the figures change or
    /// age. Call this from the constructor.
    void follow(std::initializer_list<Poller*> pollers);
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    [[nodiscard]] Workspace& workspace() const { return m_workspace; }

private:
    void refreshIfShown();
    void setViewing(bool viewing);

    Workspace& m_workspace;
    /// A workspace may be destroyed just before its pages.
    QList<QPointer<Poller>> m_followed;
    bool m_viewing = false;
};

} // namespace topicscope
