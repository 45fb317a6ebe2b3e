#pragma once

#include "models/rates/cluster_monitor.h"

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
    /// The monitor is null without a cluster.
    WorkloadForm(ScenarioEditor& editor, ClusterMonitor* monitor, Banner* messages);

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
    ClusterMonitor* m_monitor;
    Banner* m_messages;
    QFormLayout* m_form;
    TopicChooser* m_topic;
    QPushButton* m_sample;
    Task m_sampling;
};

} // namespace topicscope
