#include "models/balance/plan_map.h"
#include "models/rates/treemap.h"
#include "tests/support/generated_clusters.h"
#include "tests/support/programs.h"

#include <random>

using namespace topicscope;
using namespace topicscope::test;

namespace {

const MapView screen{{1000, 400}};

using Places = std::map<std::tuple<QString, int, int>, QPointF>;

MapSource sourceOf(const Snapshot& snapshot)
{
    return planMap(snapshot, {}, false);
}

double areaOf(const QRectF& area)
{
    return area.width() * area.height();
}

Places placesOf(Treemap& map, const Snapshot& snapshot)
{
    const MapSource source = sourceOf(snapshot);
    Places places;
    for (const MapTile& tile : map.layOut(source, {}, screen)) {
        if (tile.kind == MapTile::Kind::Cell) {
            places[{source.metadata->topics[tile.total.topic].name, tile.total.partition, tile.total.broker}] =
                tile.area.center();
        }
    }
    return places;
}

/// Of the cells that have moved by more than 12 pixels.
double shareThatJumped(const Places& before, const Places& after)
{
    const auto jumped = std::ranges::count_if(before, [&](const auto& entry) {
        return after.contains(entry.first) && (after.at(entry.first) - entry.second).manhattanLength() > 12;
    });
    return 1.0 * jumped / before.size();
}

} // namespace

class TreemapTest : public QObject {
    Q_OBJECT

private slots:
    void areasFollowSizesAndNoTilesOverlap()
    {
        const std::vector<MapTile> tiles =
            Treemap().layOut(sourceOf(skewedCluster({4, 0, 30, 0, 0.3}, 1)), {}, {{4000, 3000}, 1});
        std::vector<MapTile> cells;
        std::ranges::copy_if(tiles, std::back_inserter(cells),
                             [](const MapTile& tile) { return tile.kind == MapTile::Kind::Cell; });
        QVERIFY(cells.size() >= 30);
        const double scale = areaOf(cells[0].area) / cells[0].total.size;
        for (const MapTile& cell : cells) {
            QVERIFY(std::abs(areaOf(cell.area) / cell.total.size / scale - 1) < 0.03);
            QCOMPARE(std::ranges::count_if(cells,
                                           [&](const MapTile& other) { return areaOf(other.area & cell.area) > 0.01; }),
                     1);
        }
    }

    void tilesStayPutWhileSizesDriftAndTopicsCome()
    {
        Snapshot snapshot = skewedCluster({6, 3, 300, 0, 0.7}, 2);
        Treemap map;
        const auto first = placesOf(map, snapshot);
        std::mt19937 random(1);
        for (int poll = 0; poll < 20; ++poll) {
            for (Snapshot::Partition& partition : snapshot.partitions) {
                partition.size *= std::uniform_real_distribution(0.99, 1.015)(random);
            }
            QCOMPARE(shareThatJumped(first, placesOf(map, snapshot)), 0);
        }
        QVERIFY2(shareThatJumped(first, placesOf(*std::make_unique<Treemap>(), snapshot)) > 0.2,
                 "A map without a memory jumps");
        snapshot.partitions.insert(snapshot.partitions.begin(), {{"a-new-topic", 0}, {1, 2}, 0, 0});
        QVERIFY(shareThatJumped(first, placesOf(map, snapshot)) < 0.05);
    }

    void aHundredThousandPartitionsMergeUntilZoomed()
    {
        Snapshot snapshot = skewedCluster({30, 3, 100'000, 1}, 3);
        snapshot.partitions[77'777].bytesRate = 1e12;
        const MapSource source = sourceOf(snapshot);
        Treemap map;
        const auto hottestIn = [](const std::vector<MapTile>& tiles) {
            return *std::ranges::max_element(
                tiles, {}, [](const MapTile& tile) { return tile.kind < MapTile::Kind::Cell ? 0 : tile.highest; });
        };
        const std::vector<MapTile> whole = map.layOut(source, {}, screen);
        QVERIFY(whole.size() < 8000);
        QCOMPARE(std::ranges::count(whole, MapTile::Kind::Broker, &MapTile::kind), 30);
        const MapTile speck = hottestIn(whole);
        QCOMPARE(source.metadata->topics[speck.total.topic].name, snapshot.partitions[77'777].place.topic);

        MapView closer = screen;
        closer.broker = speck.total.broker;
        closer.topic = snapshot.partitions[77'777].place.topic;
        const MapTile cell = hottestIn(map.layOut(source, {}, closer));
        QCOMPARE(cell.kind, MapTile::Kind::Cell);
        QCOMPARE(cell.total.partition, snapshot.partitions[77'777].place.partition);
    }

    void theBusiestPartitionIsPointedOutOnItsLeader()
    {
        MapSource source = sourceOf(skewedCluster({6, 3, 300, 0, 0.7}, 2));
        const auto metadata = std::make_shared<Metadata>(*source.metadata);
        source.metadata = metadata;
        const auto topic = std::ranges::find(metadata->topics, 3U,
                                             [](const Topic& each) { return each.partitions[0].replicas.size(); });
        QVERIFY(topic != metadata->topics.end());
        Frame rates = *source.byteRates;
        size_t hint = 0;
        std::ranges::fill(rates.rates, 1);
        rates.rates[rates.layout->find(topic->name, hint)->first] = 900;
        source.byteRates = std::make_shared<const Frame>(rates);
        for (const int leader : topic->partitions[0].replicas) {
            topic->partitions[0].leader = leader;
            const std::vector<MapTile> tiles = Treemap().layOut(source, {}, screen);
            const MapTile* busiest = busiestTile(tiles);
            QVERIFY(busiest);
            QCOMPARE(metadata->topics[busiest->total.topic].name, topic->name);
            QCOMPARE(busiest->total.broker, leader);
        }
    }

    void aMergedTileShowsTheWorstHealth()
    {
        MapSource source = sourceOf(skewedCluster({3, 0, 20'000}, 4));
        source.moves = [](const TopicPartition& place, int) { return place == TopicPartition{"topic-00400", 1}; };
        const auto tiles = Treemap().layOut(source, {.group = MapOptions::Group::Topic}, screen);
        QCOMPARE(std::ranges::count_if(tiles,
                                       [](const MapTile& tile) {
                                           return tile.kind >= MapTile::Kind::Cell &&
                                                  tile.total.health == Health::Moving;
                                       }),
                 1);
    }
};

QTEST_GUILESS_MAIN(TreemapTest)
#include "treemap_test.moc"
