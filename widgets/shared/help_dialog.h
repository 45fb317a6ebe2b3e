#pragma once

class QWidget;

namespace topicscope {

/// The keys, the version and the licence.
void showHelp(QWidget* parent);

} // namespace topicscope
