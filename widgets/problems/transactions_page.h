#pragma once

#include "models/tables/transaction_table.h"
#include "widgets/shared/live_page.h"

class QLabel;
class QPushButton;

namespace topicscope {

class AgeLabel;
class Banner;
class DataTable;

/// The cluster's transactions, with an abort for those that hang.
class TransactionsPage : public LivePage {
    Q_OBJECT

public:
    explicit TransactionsPage(Workspace& workspace);

    /// Selects the transaction that is open in the partition, at once or when the list arrives.
    void selectHolderOf(const TopicPartition& place);

signals:
    void partitionChosen(const QString& topic, int partition);

protected:
    void refresh() override;

private:
    void showSelected();
    void askToAbort();

    AgeLabel* m_age;
    Banner* m_problem;
    Banner* m_messages;
    RowTable<TransactionRow>* m_rows;
    DataTable* m_table;
    QLabel* m_explanation;
    QPushButton* m_abort;
    std::optional<TopicPartition> m_awaited;
};

} // namespace topicscope
