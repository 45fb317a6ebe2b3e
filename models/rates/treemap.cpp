#include "models/rates/treemap.h"

#include <numeric>
#include <ranges>

namespace topicscope {
namespace {

/// Cells are merged until a tile has this many pixels.
constexpr double leastTileArea = 90;
/// An empty partition and an empty broker keep this share of the mean area, so that they can be seen.
constexpr double leastCellWeight = 0.03;
constexpr double leastBrokerWeight = 0.25;
/// The share of the area that may change hands before the map is cut anew.
constexpr double mostDrift = 0.35;

/// Each cell's share of the map.
std::vector<double> sharesOf(const std::vector<MapCell>& cells, const MapOptions& options)
{
    const auto figure = [&]() -> float MapCell::* {
        if (options.area == MapOptions::Area::Size) {
            return &MapCell::size;
        }
        const bool bytesKnown = std::ranges::any_of(cells, [](const MapCell& cell) { return cell.byteRate > 0; });
        return options.colour == MapOptions::Colour::MessageRate || !bytesKnown ? &MapCell::rate : &MapCell::byteRate;
    }();
    const double sum = Load::of(cells | std::views::transform(figure)).sum;
    const double least = sum > 0 ? leastCellWeight * sum / cells.size() : 1;
    std::vector<double> shares;
    shares.reserve(cells.size());
    std::map<int, double> ofBrokers;
    double total = 0;
    for (const MapCell& cell : cells) {
        total += shares.emplace_back(std::fmax(cell.*figure, least));
        ofBrokers[options.group == MapOptions::Group::Broker ? cell.broker : 0] += shares.back();
    }
    const double leastOfBroker = leastBrokerWeight * total / ofBrokers.size();
    if (std::ranges::min(std::views::values(ofBrokers)) < leastOfBroker) {
        for (size_t i = 0; i < cells.size(); ++i) {
            shares[i] *= std::max(1.0, leastOfBroker / ofBrokers[cells[i].broker]);
        }
        total = std::reduce(shares.begin(), shares.end());
    }
    for (double& share : shares) {
        share /= total;
    }
    return shares;
}

std::vector<quint32> idsOf(const std::vector<MapCell>& cells, const Metadata& metadata, const MapOptions& options)
{
    std::vector<size_t> names;
    std::ranges::transform(metadata.topics, std::back_inserter(names),
                           [](const Topic& topic) { return qHash(topic.name); });
    std::vector<quint32> ids;
    ids.reserve(cells.size());
    for (const MapCell& cell : cells) {
        ids.push_back(qHashMulti(cell.topic < 0 ? 0 : names[cell.topic], cell.partition,
                                 options.group == MapOptions::Group::Broker ? cell.broker : 0));
    }
    return ids;
}

/// A tile that was cut as a sliver would stay one.
bool hasOutgrown(double share, double decided)
{
    return share > 0.02 && share > 8 * decided;
}

std::vector<double> runningSum(const std::vector<double>& shares, const std::vector<int>& order)
{
    std::vector<double> sums(order.size() + 1);
    for (size_t i = 0; i < order.size(); ++i) {
        sums[i + 1] = sums[i] + shares[order[i]];
    }
    return sums;
}

/// Shares within a factor of two rank alike, so that similar tiles keep the order of their names.
int rankOf(double share)
{
    return -std::ilogb(static_cast<float>(share));
}

} // namespace

/// Halves ranges of siblings again and again. Each cut is decided on the basis, and placed by the present shares.
class Treemap::Cutter {
public:
    Cutter(const Treemap& map, const std::vector<MapCell>& cells, const std::vector<double>& shares,
           const MapView& view)
        : m_map(map), m_cells(cells), m_present(runningSum(shares, map.m_order)), m_view(view)
    {
    }

    std::vector<MapTile> tiles()
    {
        const QSizeF whole = m_view.size * m_view.zoom;
        const QPointF corner(-m_view.origin.x() * whole.width(), -m_view.origin.y() * whole.height());
        cut({0, 0, static_cast<int>(m_map.m_levels[0].size()) - 1}, {corner, whole}, whole, MapTile::Naming::None);
        return std::move(m_tiles);
    }

private:
    /// Neighbouring groups of one level, or cells if the level is past the last. `last` is exclusive.
    struct Siblings {
        size_t level = 0;
        int first = 0;
        int last = 0;
    };

    [[nodiscard]] int startOf(size_t level, int index) const
    {
        return level < m_map.m_levels.size() ? m_map.m_levels[level][index] : index;
    }

    void cut(const Siblings& range, const QRectF& area, const QSizeF& basis, MapTile::Naming named)
    {
        if (!area.intersects({QPointF(), m_view.size})) {
            return;
        }
        const int from = startOf(range.level, range.first);
        const int to = startOf(range.level, range.last);
        if (range.last - range.first == 1 && range.level < m_map.m_levels.size()) {
            open(range, area, basis);
            return;
        }
        if (to - from == 1 || (basis.width() * basis.height() < 2 * leastTileArea && !isBrokerLevel(range.level))) {
            add(to - from == 1 ? MapTile::Kind::Cell : MapTile::Kind::Merged, from, to, area).naming = named;
            return;
        }
        const std::vector<double>& sums = m_map.m_basis;
        const double half = (sums[from] + sums[to]) / 2;
        const auto sumAt = [&](int index) { return sums[startOf(range.level, index)]; };
        const auto inner = std::views::iota(range.first + 1, range.last - 1);
        int middle =
            range.first + 1 + static_cast<int>(std::ranges::lower_bound(inner, half, {}, sumAt) - inner.begin());
        middle -= middle > range.first + 1 && half - sumAt(middle - 1) < sumAt(middle) - half ? 1 : 0;
        const int split = startOf(range.level, middle);
        const double decided = (sums[split] - sums[from]) / (sums[to] - sums[from]);
        const double share = (m_present[split] - m_present[from]) / (m_present[to] - m_present[from]);
        const Siblings before{range.level, range.first, middle};
        const Siblings after{range.level, middle, range.last};
        // Labels need more width than height.
        if (basis.width() > 1.5 * basis.height()) {
            cut(before, area.adjusted(0, 0, -area.width() * (1 - share), 0), {basis.width() * decided, basis.height()},
                named);
            cut(after, area.adjusted(area.width() * share, 0, 0, 0), {basis.width() * (1 - decided), basis.height()},
                named);
        } else {
            cut(before, area.adjusted(0, 0, 0, -area.height() * (1 - share)), {basis.width(), basis.height() * decided},
                named);
            cut(after, area.adjusted(0, area.height() * share, 0, 0), {basis.width(), basis.height() * (1 - decided)},
                named);
        }
    }

    [[nodiscard]] bool isBrokerLevel(size_t level) const { return level == 0 && m_map.m_levels.size() == 2; }

    void open(const Siblings& group, QRectF area, const QSizeF& basis)
    {
        const int from = startOf(group.level, group.first);
        const int to = startOf(group.level, group.last);
        const bool broker = isBrokerLevel(group.level);
        const double line = m_view.headingHeight;
        const bool heading = broker ? basis.width() > line && area.height() > 1.5 * line
                                    : to - from > 1 && basis.width() > 4 * line && basis.height() > 2.6 * line &&
                                          area.height() > 2 * line;
        const double margin = std::min({broker ? 2.5 : 0.5, area.width() / 8, area.height() / 8});
        area.adjust(margin, margin, -margin, -margin);
        const bool across = !broker && to - from > 1 && basis.width() > 2.6 * line && area.height() > 0.8 * line;
        MapTile::Naming naming = across ? MapTile::Naming::Across : MapTile::Naming::None;
        naming = heading ? MapTile::Naming::Heading : naming;
        if (broker || naming != MapTile::Naming::None) {
            add(broker ? MapTile::Kind::Broker : MapTile::Kind::Topic, from, to, area).naming = naming;
        }
        if (m_cells[m_map.m_order[from]].topic < 0) {
            return;
        }
        Siblings members{group.level + 1, from, to};
        if (broker) {
            const std::vector<int>& topics = m_map.m_levels[1];
            members.first = static_cast<int>(std::ranges::lower_bound(topics, from) - topics.begin());
            members.last = static_cast<int>(std::ranges::lower_bound(topics, to) - topics.begin());
        }
        const bool namesCells = !broker && area.top() > -line / 4;
        cut(members, area.adjusted(0, heading ? line : 0, 0, 0), basis, namesCells ? naming : MapTile::Naming::None);
    }

    MapTile& add(MapTile::Kind kind, int from, int to, const QRectF& area)
    {
        const auto colour =
            m_map.m_options.colour == MapOptions::Colour::MessageRate ? &MapCell::rate : &MapCell::byteRate;
        MapTile tile{.kind = kind, .area = area, .total = m_cells[m_map.m_order[from]], .cells = to - from};
        tile.highest = tile.total.*colour;
        for (const int index : std::span(m_map.m_order).subspan(from + 1, to - from - 1)) {
            const MapCell& cell = m_cells[index];
            for (const auto figure : {&MapCell::size, &MapCell::rate, &MapCell::byteRate}) {
                float& sum = tile.total.*figure;
                sum = cell.*figure >= 0 ? (sum >= 0 ? sum : 0) + cell.*figure : sum;
            }
            tile.total.health = std::max(tile.total.health, cell.health);
            const bool leaderWinsTie = tile.highest == cell.*colour && tile.total.follower && !cell.follower;
            if (cell.*colour >= 0 && (!(tile.highest >= cell.*colour) || leaderWinsTie)) {
                tile.highest = cell.*colour;
                tile.total.topic = cell.topic;
                tile.total.partition = cell.partition;
                tile.total.follower = cell.follower;
            }
        }
        for (const int index : std::span(m_map.m_order).subspan(from, to - from)) {
            tile.sizePartial |= std::isnan(m_cells[index].size);
            tile.ratesPartial |= std::isnan(m_cells[index].*colour);
            tile.total.presumed |= m_cells[index].presumed;
        }
        return m_tiles.emplace_back(tile);
    }

    const Treemap& m_map;
    const std::vector<MapCell>& m_cells;
    const std::vector<double> m_present;
    const MapView& m_view;
    std::vector<MapTile> m_tiles;
};

const MapTile* busiestTile(const std::vector<MapTile>& tiles)
{
    const auto rank = [](const MapTile& tile) { return std::pair(tile.highest, !tile.total.follower); };
    const MapTile* busiest = nullptr;
    for (const MapTile& tile : tiles) {
        const bool holdsCells = tile.kind == MapTile::Kind::Cell || tile.kind == MapTile::Kind::Merged;
        if (holdsCells && tile.highest > 0 && (!busiest || rank(tile) > rank(*busiest))) {
            busiest = &tile;
        }
    }
    return busiest;
}

bool Treemap::fits(const std::vector<double>& shares) const
{
    double drift = 0;
    for (size_t i = 0; i < shares.size(); ++i) {
        const double decided = m_basis[i + 1] - m_basis[i];
        if (hasOutgrown(shares[m_order[i]], decided)) {
            return false;
        }
        drift += std::abs(shares[m_order[i]] - decided) / 2;
    }
    return drift < mostDrift;
}

std::vector<double> Treemap::basisFor(const std::vector<quint32>& ids, const std::vector<double>& shares) const
{
    std::vector<std::pair<quint32, double>> earlier;
    earlier.reserve(m_ids.size());
    for (size_t i = 0; i < m_ids.size(); ++i) {
        earlier.emplace_back(m_ids[m_order[i]], m_basis[i + 1] - m_basis[i]);
    }
    std::ranges::sort(earlier);
    std::vector<double> basis = shares;
    double drift = 0;
    for (size_t i = 0; i < ids.size(); ++i) {
        const auto found = std::ranges::lower_bound(earlier, std::pair(ids[i], 0.0));
        if (found != earlier.end() && found->first == ids[i] && !hasOutgrown(shares[i], found->second)) {
            basis[i] = found->second;
            drift += std::abs(shares[i] - basis[i]) / 2;
        }
    }
    return drift < mostDrift ? basis : shares;
}

void Treemap::arrange(const std::vector<MapCell>& cells, const std::vector<double>& shares)
{
    const bool byBroker = m_options.group == MapOptions::Group::Broker;
    const auto brokerOf = [&](int index) { return byBroker ? cells[index].broker : 0; };
    const auto groupOf = [&](int index) { return std::pair(brokerOf(index), cells[index].topic); };
    m_order.resize(cells.size());
    std::iota(m_order.begin(), m_order.end(), 0);
    // The cells come topic by topic, so this puts each group together.
    std::ranges::stable_sort(m_order, {}, brokerOf);
    std::vector<std::tuple<int, int, int, int, int>> keys;
    keys.reserve(cells.size());
    for (auto first = m_order.begin(); first != m_order.end();) {
        const auto last =
            std::find_if(first, m_order.end(), [&](int index) { return groupOf(index) != groupOf(*first); });
        const double share =
            std::transform_reduce(first, last, 0.0, std::plus(), [&](int index) { return shares[index]; });
        for (; first != last; ++first) {
            keys.emplace_back(brokerOf(*first), rankOf(share), cells[*first].topic, rankOf(shares[*first]), *first);
        }
    }
    std::ranges::sort(keys);
    std::ranges::transform(keys, m_order.begin(), [](const auto& key) { return std::get<4>(key); });
    m_basis = runningSum(shares, m_order);

    m_levels.assign(byBroker ? 2 : 1, {0});
    for (int i = 1; i <= std::ssize(m_order); ++i) {
        const bool end = i == std::ssize(m_order);
        if (byBroker && (end || brokerOf(m_order[i]) != brokerOf(m_order[i - 1]))) {
            m_levels.front().push_back(i);
        }
        if (end || groupOf(m_order[i]) != groupOf(m_order[i - 1])) {
            m_levels.back().push_back(i);
        }
    }
}

std::vector<MapTile> Treemap::layOut(const MapSource& source, const MapOptions& options, const MapView& view)
{
    std::vector<MapCell> cells = mapCells(source, options);
    std::erase_if(cells, [&](const MapCell& cell) {
        return (view.broker && cell.broker != *view.broker) ||
               (!view.topic.isEmpty() && (cell.topic < 0 || source.metadata->topics[cell.topic].name != view.topic));
    });
    if (cells.empty()) {
        return {};
    }
    const std::vector<double> shares = sharesOf(cells, options);
    std::vector<quint32> ids = idsOf(cells, *source.metadata, options);
    const std::pair focus(view.broker, view.topic);
    if (options.group != m_options.group || options.area != m_options.area || focus != m_focus) {
        m_ids.clear();
    }
    m_options = options;
    m_focus = focus;
    if (ids != m_ids || !fits(shares)) {
        arrange(cells, basisFor(ids, shares));
        m_ids = std::move(ids);
    }
    return Cutter(*this, cells, shares, view).tiles();
}

} // namespace topicscope
