#pragma once

#include "models/diagnosis/resize.h"
#include "models/diagnosis/sampler.h"
#include "models/workspace/workspace.h"

#include <QWidget>

class QFormLayout;
class QLabel;
class QPushButton;

namespace topicscope {

class Banner;
class ScenarioEditor;
class TopicChooser;

/// The inputs that all of the lab's tabs share: the topic's size, the keys and the producers.
class WorkloadForm : public QWidget {
    Q_OBJECT

public:
    /// The workspace is null without a cluster.
    WorkloadForm(ScenarioEditor& editor, Workspace* workspace, Banner* messages);

    void offerTopic(const QString& topic);
    /// Makes the topic's real records the workload, once they are read.
    void sample(const QString& topic, const SampleRequest& request);
    [[nodiscard]] bool sampling() const { return m_sampling.running(); }
    void cancelSampling();

private:
    /// Shows the row only while `when` holds.
    void addRow(const QString& label, QWidget* field, const QString& tip, const std::function<bool()>& when = {});
    void addHeading(const QString& text);
    void addKeyRows();
    void addListRows();
    void addSampleRows();
    void addProducerRows();
    void useSample(const TopicSample& sample, const ResizeRisks& risks);

    ScenarioEditor& m_editor;
    Workspace* m_workspace;
    Banner* m_messages;
    QFormLayout* m_form;
    TopicChooser* m_topic;
    QPushButton* m_sample;
    Task m_sampling;
};

} // namespace topicscope
