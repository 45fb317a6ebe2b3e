#pragma once

class QWidget;

namespace topicscope {

/// Shows the keyboard shortcuts, the version and the licence.
void showHelp(QWidget* parent);

} // namespace topicscope
