#include "models/tables/topic_tree.h"

#include "models/base/name_parts.h"

namespace topicscope {
namespace {

constexpr int deepestFolder = 3;
constexpr size_t fewestInFolder = 3;
/// Two long names that differ only at the end are told apart by folding them.
constexpr qsizetype longPrefix = 16;

std::vector<Column<TopicNode>> treeColumns(const RateHistory& history)
{
    const auto lead = [](const TopicNode& node) {
        const char* topicIcon = node.favourite ? "starred" : "";
        return Lead{std::array{topicIcon, "down", "right"}[static_cast<size_t>(node.kind)], node.depth};
    };
    const auto name = [](const TopicNode& node) {
        // An open folder leaves the marks to its topics, and a leader that is merely not the preferred one gets none.
        return node.health < Health::Moving || node.kind == TopicNode::Kind::OpenFolder
                   ? Cell{node.label, Tone::Normal, node.tip}
                   : Cell{markOf(node.health) + node.label, toneOf(node.health), node.tip};
    };
    const auto rate = [](const TopicNode& node) {
        const bool shown = node.kind == TopicNode::Kind::ClosedFolder && node.rate > 0;
        return Cell{shown ? format::rate(node.rate) : QString(), Tone::Muted, format::rate(node.rate) + " msg/s"};
    };
    const auto trend = [&history](const TopicNode& node) {
        const QList<float> rates = node.isFolder() ? QList<float>() : recentRates(history, node.id);
        return Load::of(rates).most > 0 ? rates : QList<float>();
    };
    return {{.title = "Topic", .width = -8, .cell = name, .lead = lead},
            {.title = "Last minute", .width = 7, .cell = rate, .align = Qt::AlignRight, .sparkline = trend}};
}

} // namespace

TopicTree::TopicTree(const RateHistory& history) : RowTable(treeColumns(history)) {}

void TopicTree::setTopics(std::vector<TopicRow> topics)
{
    m_topics = std::move(topics);
    rebuild();
}

void TopicTree::setFavourites(const QStringList& topics)
{
    m_favourites = {topics.begin(), topics.end()};
    rebuild();
}

void TopicTree::setInternalShown(bool shown)
{
    m_internalShown = shown;
    rebuild();
}

void TopicTree::setSearch(const QString& text)
{
    m_wanted = text.simplified().split(' ', Qt::SkipEmptyParts);
    m_openInSearch.clear();
    rebuild();
}

void TopicTree::setOpen(const QString& folder, bool open)
{
    (m_wanted.isEmpty() ? m_open : m_openInSearch).insert(folder, open);
    rebuild();
}

void TopicTree::reveal(const QString& topic)
{
    rebuild(topic);
}

void TopicTree::rebuild(const QString& revealed)
{
    std::vector<Entry> favourites;
    std::vector<Entry> others;
    for (const TopicRow& topic : m_topics) {
        const QString name = shortName(topic.name);
        const bool favourite = m_favourites.contains(topic.name);
        const bool matches = std::ranges::all_of(m_wanted, [&](const QString& word) {
            // The short name may leave out the namespace.
            return (word.contains('/') ? topic.name : name).contains(word, Qt::CaseInsensitive);
        });
        if (matches && (favourite || m_internalShown || !topic.internal)) {
            (favourite ? favourites : others).push_back({name, &topic});
        }
    }
    std::vector<TopicNode> nodes;
    for (std::vector<Entry>* entries : {&favourites, &others}) {
        if (!std::ranges::is_sorted(*entries, {}, &Entry::name)) {
            std::ranges::sort(*entries, {}, &Entry::name);
        }
        const bool starred = entries == &favourites;
        addLevel(*entries, {starred, starred || !m_wanted.isEmpty() || entries->size() <= mostUnfolded}, revealed,
                 nodes);
    }
    // A favourite stands outside its folder, but need not repeat the prefix that the folder shows below.
    for (auto each = nodes.begin(); each != nodes.end() && each->favourite; ++each) {
        const auto folder = std::ranges::find_if(nodes, [&](const TopicNode& other) {
            return !other.favourite && other.isFolder() && other.depth == 0 && each->label.startsWith(other.label);
        });
        if (each->depth == 0 && each->label.size() > longPrefix && folder != nodes.end()) {
            each->label.replace(0, folder->label.size(), "…");
        }
    }
    setRows(std::move(nodes));
}

/// The entries are sorted, so the names that start alike form one run.
void TopicTree::addLevel(std::span<const Entry> entries, const Level& level, const QString& revealed,
                         std::vector<TopicNode>& nodes)
{
    QHash<QString, bool>& chosen = m_wanted.isEmpty() ? m_open : m_openInSearch;
    for (auto first = entries.begin(); first != entries.end();) {
        const QStringView start = QStringView(first->name).left(endOfNamePart(first->name, level.shownLength));
        const bool divisible = start.size() > level.shownLength && level.depth < deepestFolder;
        const auto end = !divisible ? first + 1 : std::partition_point(first, entries.end(), [&](const Entry& each) {
            return each.name.startsWith(start);
        });
        const std::span<const Entry> run(std::exchange(first, end), end);
        const qsizetype shared = sharedNameParts(run.front().name, run.back().name);
        if (shared <= level.shownLength ||
            run.size() < (shared - level.shownLength >= longPrefix ? 2 : fewestInFolder)) {
            for (const auto& [name, topic] : run) {
                const QString state = topic->health == Health::Healthy ? "" : '\n' + healthCell(*topic).text;
                nodes.push_back({TopicNode::Kind::Topic, topic->name, name.mid(level.shownLength), level.depth,
                                 topic->health, topic->load.total(), topic->name + state, level.favourites});
            }
            continue;
        }
        TopicNode folder = folderOf(run, run.front().name.left(shared), level);
        if (!revealed.isEmpty() &&
            std::ranges::any_of(run, [&](const Entry& each) { return each.topic->name == revealed; })) {
            chosen.insert(folder.id, true);
        }
        // Closing a folder that holds most of its level would hide nearly everything.
        const bool open =
            chosen.value(folder.id, level.openAtFirst || (level.depth == 0 && run.size() * 2 > entries.size()));
        folder.kind = open ? TopicNode::Kind::OpenFolder : TopicNode::Kind::ClosedFolder;
        nodes.push_back(std::move(folder));
        if (open) {
            addLevel(run, {level.favourites, level.openAtFirst, shared, level.depth + 1}, revealed, nodes);
        }
    }
}

TopicNode TopicTree::folderOf(std::span<const Entry> entries, const QString& prefix, const Level& level)
{
    Load rates;
    Health worst = Health::Healthy;
    for (const Entry& entry : entries) {
        rates.add(entry.topic->load.unknown > 0 ? unknownNumber : entry.topic->load.total());
        worst = std::max(worst, entry.topic->health);
    }
    return {.id = (level.favourites ? "favourites\n" : "topics\n") + prefix,
            .label = prefix.mid(level.shownLength),
            .depth = level.depth,
            .health = worst,
            .rate = rates.unknown > 0 ? unknownNumber : rates.total(),
            .tip = QString("%1 start with %2").arg(format::counted(std::ssize(entries), "topic"), prefix),
            .favourite = level.favourites};
}

} // namespace topicscope
