#pragma once

#include "models/tables/producer_table.h"
#include "models/workspace/workspace.h"

#include <QLabel>
#include <QPushButton>

namespace topicscope {

class Banner;
class DataTable;
class SampleBar;

/// Shows which producers write a topic and how, from the headers of a sample of its batches.
class ProducersTab : public QWidget {
    Q_OBJECT

public:
    explicit ProducersTab(Workspace& workspace);

    /// The topic is sampled once the tab is on screen.
    void setTopic(const QString& topic);

signals:
    void labRequested(const SampledProducer& producer, const ProducerCensus& census, const SampleRequest& request);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void sample();
    void clear();
    void present(const Result<std::shared_ptr<const ProducerCensus>>& census);
    void openInLab();

    Workspace& m_workspace;
    QString m_topic;
    bool m_unsampled = false;
    SampleRequest m_request;
    /// The table's rows point into it.
    std::shared_ptr<const ProducerCensus> m_census;
    SampleBar* m_bar;
    QPushButton* m_lab;
    Banner* m_problem;
    /// One for each kind of finding.
    std::array<Banner*, 4> m_findings{};
    QLabel* m_summary;
    RowTable<ProducerRow>* m_producers;
    DataTable* m_table;
};

} // namespace topicscope
