#include "models/routing/partitioner.h"

#include <algorithm>

namespace topicscope {
namespace {

/// Returns the setting of `client` that agrees with `target`, preferably on null and empty keys too. Null if there is
/// none.
const Partitioner* settingLike(const Partitioner& client, const Partitioner& target)
{
    const Partitioner* best = nullptr;
    for (const Partitioner& each : partitioners()) {
        if (each.client == client.client && !each.setting.isEmpty() && sameKeyRule(each, target) &&
            (!best || (best->blank != target.blank && each.blank == target.blank))) {
            best = &each;
        }
    }
    return best;
}

} // namespace

std::optional<int> Partitioner::place(Key key, int partitions) const
{
    const bool spreads = key ? key->empty() && blank == Blank::SpreadBoth : blank != Blank::HashBoth;
    if (!keyRule || spreads) {
        return std::nullopt;
    }
    return keyRule->partition(key.value_or(""), partitions);
}

QString Partitioner::describe(Key key) const
{
    if (userCode()) {
        return fromJar ? "your class" : "your function";
    }
    if (place(key, 1)) {
        return key ? keyRule->name : "as the empty key";
    }
    return spreadFor(key).description;
}

Result<const Partitioner*> findPartitioner(const QString& id)
{
    // librdkafka's default has a name of its own too, and its settings are spelled with underscores.
    const QString wanted = id.toLower().replace('_', '-').replace("librdkafka-consistent-random", "librdkafka");
    const auto found = std::ranges::find(partitioners(), wanted, &Partitioner::id);
    if (found == partitioners().end()) {
        return fail(ErrorKind::InvalidInput, QString("There is no partitioner '%1'.").arg(id), {},
                    "topicscope-cli route --list names them all.");
    }
    return &*found;
}

bool sameKeyRule(const Partitioner& first, const Partitioner& second)
{
    // Java's Murmur3 differs from the others' only for keys that are not text.
    const auto forText = [](const KeyRule* each) { return each == &rule::pulsarJavaMurmur3 ? &rule::murmur3 : each; };
    return first.keyRule && forText(first.keyRule) == forText(second.keyRule);
}

std::vector<std::vector<const Partitioner*>> waysToMatch(const Partitioner& first, const Partitioner& second)
{
    std::vector<std::vector<const Partitioner*>> ways;
    if (sameKeyRule(first, second)) {
        return ways;
    }
    for (const Partitioner* change : {settingLike(second, first), settingLike(first, second)}) {
        if (change) {
            ways.push_back({change});
        }
    }
    for (const Partitioner& common : partitioners()) {
        const Partitioner* forFirst = ways.empty() ? settingLike(first, common) : nullptr;
        if (const Partitioner* forSecond = forFirst ? settingLike(second, common) : nullptr) {
            ways.push_back(forFirst == forSecond ? std::vector{forFirst} : std::vector{forFirst, forSecond});
        }
    }
    return ways;
}

} // namespace topicscope
