#pragma once

#include <QStringList>

/// Names such as com.acme.orders-eu are made of parts. Each part but the last ends with '.', '-', '_' or '/'.
namespace topicscope {

/// The position after the part that starts at `from`, or `from` itself if that part is the last.
qsizetype endOfNamePart(QStringView name, qsizetype from);
/// The length of the whole parts that both names start with. It leaves something of each name.
qsizetype sharedNameParts(QStringView one, QStringView other);
/// The longest run of whole parts that more than half of the names start with. Names that are all the same share none.
QString usualPrefix(QStringList names);

} // namespace topicscope
