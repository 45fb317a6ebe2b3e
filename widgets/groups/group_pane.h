#pragma once

#include "models/tables/group_tables.h"
#include "models/workspace/workspace.h"

#include <QWidget>

class QButtonGroup;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace topicscope {

class AgeLabel;
class Banner;
class DataTable;
class LagChart;

/// One group: its lag over time, its partitions, its members and what can be done to it.
class GroupPane : public QWidget {
    Q_OBJECT

public:
    explicit GroupPane(Workspace& workspace);

    /// Shows only the partitions of `topic`, or all topics if `topic` is empty.
    void showGroup(const WatchedGroup& group, const QString& topic);
    void showMembers(bool members);
    /// How far back the charts reach.
    [[nodiscard]] int chartSeconds() const;
    /// The groups that Delete covers.
    void setSelection(const QStringList& groups);
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    // Both are for the whole selection.
    void deletionRequested();
    /// To clear a subscription's backlog, or else to delete a group's commits on a topic. `topic` may be empty.
    void clearingRequested(const QString& topic);
    void partitionChosen(const QString& topic, int partition);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();
    [[nodiscard]] QString causeOf(const WatchedGroup& group) const;

    Workspace& m_workspace;
    const Dialect& m_dialect;
    QString m_group;
    QString m_topic;
    QPushButton* m_delete = nullptr;
    QPushButton* m_reset = nullptr;
    QButtonGroup* m_views = nullptr;
    QStackedWidget* m_tables = nullptr;
    QLabel* m_title;
    QLabel* m_facts;
    AgeLabel* m_age;
    QLabel* m_cause;
    Banner* m_note;
    LagChart* m_chart;
    RowTable<LagRow>* m_lags;
    DataTable* m_lagTable;
    RowTable<MemberRow>* m_members;
    DataTable* m_memberTable;
};

} // namespace topicscope
