#include "models/cluster/message_id.h"

#include <QRegularExpression>

namespace topicscope {

QString MessageId::text() const
{
    return QString::number(ledger) + ':' + QString::number(entry) + ':' + QString::number(partition) +
           (batchIndex < 0 ? "" : ':' + QString::number(batchIndex));
}

std::optional<MessageId> MessageId::parse(const QString& text)
{
    static const QRegularExpression form(R"(\A(\d{1,18}):(-1|\d{1,18})(?::(-1|\d{1,9})(?::(-1|\d{1,9}))?)?\z)");
    const auto match = form.match(text.trimmed());
    const auto optional = [&](int part) { return match.capturedLength(part) > 0 ? match.captured(part).toInt() : -1; };
    if (!match.hasMatch()) {
        return std::nullopt;
    }
    return MessageId{match.captured(1).toLongLong(), match.captured(2).toLongLong(), optional(3), optional(4)};
}

} // namespace topicscope
