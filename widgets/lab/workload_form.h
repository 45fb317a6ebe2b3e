#pragma once

#include "models/workspace/workspace.h"

#include <QWidget>

class QFormLayout;
class QLabel;
class QPushButton;

namespace topicscope {

class Banner;
class ScenarioEditor;
class TopicChooser;
struct TopicSample;

/// The inputs that all of the lab's tabs share: the topic's size, the keys and the producers.
class WorkloadForm : public QWidget {
    Q_OBJECT

public:
    /// The workspace is null without a cluster.
    WorkloadForm(ScenarioEditor& editor, Workspace* workspace, Banner* messages);

    void offerTopic(const QString& topic);
    void useSample(const TopicSample& sample);

private:
    /// Shows the row only while `when` holds.
    void addRow(const QString& label, QWidget* field, const QString& tip, const std::function<bool()>& when = {});
    void addHeading(const QString& text);
    void addKeyRows();
    void addListRows();
    void sample();

    ScenarioEditor& m_editor;
    Workspace* m_workspace;
    Banner* m_messages;
    QFormLayout* m_form;
    TopicChooser* m_topic;
    QPushButton* m_sample;
    Task m_sampling;
};

} // namespace topicscope
