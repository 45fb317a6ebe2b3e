#pragma once

class QObject;

namespace topicscope {

/// Has freed memory handed back to the system now and then, for as long as the owner lives.
void keepMemoryLean(QObject* owner);

} // namespace topicscope
