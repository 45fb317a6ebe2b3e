#pragma once

#include "models/workspace/workspace.h"

class QMenu;
class QPushButton;
class QWidget;

namespace topicscope {

class Banner;

/// Gives the topic, the group and the time range of a report, at the moment at which it is asked for.
using ReportScope = std::function<ReportRequest()>;

/// Adds "Copy as report" and "Save report…" to a menu, or to a table's menu. `messages` gets the outcome.
void addReportActions(QWidget* menu, Workspace& workspace, Banner* messages, const ReportScope& scope);
/// For a menu that reports on a topic, since no other report has keys.
void addMaskKeysAction(QMenu* menu);
/// A button whose menu copies and saves a report.
QPushButton* reportButton(Workspace& workspace, Banner* messages, const ReportScope& scope);

} // namespace topicscope
