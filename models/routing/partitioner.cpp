#include "models/routing/partitioner.h"

#include <algorithm>

namespace topicscope {

std::optional<int> Partitioner::place(Key key, int partitions) const
{
    const bool spreads = key ? key->empty() && blank == Blank::SpreadBoth : blank != Blank::HashBoth;
    if (!keyRule || spreads) {
        return std::nullopt;
    }
    return keyRule->partition(key.value_or(""), partitions);
}

Result<const Partitioner*> findPartitioner(const QString& id)
{
    const auto found = std::ranges::find(partitioners(), id, &Partitioner::id);
    if (found == partitioners().end()) {
        return fail(ErrorKind::InvalidInput, QString("There is no partitioner '%1'.").arg(id));
    }
    return &*found;
}

} // namespace topicscope
