#include "models/rates/storage.h"

#include <numeric>

namespace topicscope {
namespace {

using PlacedCopy = std::pair<int, StoredCopy>;

/// Kafka does not name volumes. Directories of the same size and nearly the same free space are taken to share one.
/// That undercounts equal disks that are still empty, which is the safer mistake.
int volumeOf(const std::vector<DirUsage>& dirs, const DirUsage& dir)
{
    constexpr std::int64_t writtenBetweenReadings = 4 << 20;
    const auto first = std::ranges::find_if(dirs, [&](const DirUsage& other) {
        return &other == &dir || (dir.totalBytes > 0 && other.totalBytes == dir.totalBytes &&
                                  std::abs(other.freeBytes - dir.freeBytes) <= writtenBetweenReadings);
    });
    return static_cast<int>(first - dirs.begin());
}

void sumUpDirs(BrokerDisk& disk)
{
    disk.bytes = 0;
    std::vector<std::int64_t> totals;
    std::vector<std::int64_t> frees;
    for (int index = 0; DirUsage& dir : disk.dirs) {
        dir.volume = volumeOf(disk.dirs, dir);
        disk.bytes += dir.bytes;
        if (dir.volume == index++ && !dir.error) {
            totals.push_back(dir.totalBytes);
            frees.push_back(dir.freeBytes);
            disk.fullness = std::fmax(disk.fullness, dir.totalBytes > 0 && dir.freeBytes >= 0
                                                         ? 1 - 1.0 * dir.freeBytes / dir.totalBytes
                                                         : unknownNumber);
        }
    }
    disk.totalBytes = sumOfSizes(totals);
    disk.freeBytes = sumOfSizes(frees);
}

BrokerDisk diskFrom(int broker, const std::vector<LogDir>& dirs, const Layout& layout, std::vector<PlacedCopy>& copies)
{
    BrokerDisk disk;
    for (const LogDir& dir : dirs) {
        const int index = static_cast<int>(disk.dirs.size());
        DirUsage& usage = disk.dirs.emplace_back(
            DirUsage{.path = dir.path, .error = dir.error, .totalBytes = dir.totalBytes, .freeBytes = dir.freeBytes});
        for (const LogDir::Topic& topic : dir.topics) {
            const Layout::Entry* entry = layout.find(topic.name);
            for (const LogDir::Replica& replica : topic.replicas) {
                usage.bytes += replica.bytes;
                ++usage.replicas;
                if (entry && replica.partition >= 0 && replica.partition < entry->count && !replica.future) {
                    copies.emplace_back(entry->first + replica.partition, StoredCopy{broker, index, replica.bytes});
                }
            }
        }
    }
    sumUpDirs(disk);
    return disk;
}

/// The copies must be sorted by position.
void storeCopies(Storage& storage, const std::vector<PlacedCopy>& copies)
{
    storage.firstCopies.assign(storage.layout->partitionCount + 1, 0);
    storage.copies.reserve(copies.size());
    for (const auto& [position, copy] : copies) {
        ++storage.firstCopies[position + 1];
        storage.copies.push_back(copy);
    }
    std::partial_sum(storage.firstCopies.begin(), storage.firstCopies.end(), storage.firstCopies.begin());
}

} // namespace

Storage Storage::of(const Metadata& metadata, const LogDirs& dirs)
{
    Storage storage{std::make_shared<Layout>(Layout::of(metadata))};
    std::vector<PlacedCopy> copies;
    for (const auto& [broker, reply] : dirs) {
        storage.brokers[broker] =
            reply ? diskFrom(broker, *reply, *storage.layout, copies) : BrokerDisk{.error = reply.error()};
    }
    std::ranges::stable_sort(copies, {}, &PlacedCopy::first);
    storeCopies(storage, copies);
    storage.sizes.reserve(storage.layout->partitionCount);
    for (const Topic& topic : metadata.topics) {
        for (const Partition& partition : topic.partitions) {
            const int position = static_cast<int>(storage.sizes.size());
            std::int64_t largest = unknownSize;
            for (const StoredCopy& copy : storage.copiesAt(position)) {
                largest = contains(partition.adding, copy.broker) ? largest : std::max(largest, copy.bytes);
            }
            const StoredCopy* led = storage.copyAt(position, partition.leader.value_or(-1));
            storage.sizes.push_back(led ? led->bytes : largest);
        }
    }
    return storage;
}

Storage Storage::ofSizes(const Metadata& metadata, std::vector<std::int64_t> sizes)
{
    Storage storage{std::make_shared<Layout>(Layout::of(metadata)), std::move(sizes)};
    std::map<int, std::vector<std::int64_t>> held;
    std::vector<PlacedCopy> copies;
    int position = 0;
    for (const Topic& topic : metadata.topics) {
        for (const Partition& partition : topic.partitions) {
            const bool onlyOwner = partition.replicas.empty() && partition.leader;
            for (const int broker : onlyOwner ? std::vector{*partition.leader} : partition.replicas) {
                held[broker].push_back(storage.sizes[position]);
                if (storage.sizes[position] >= 0 && !contains(partition.adding, broker)) {
                    copies.emplace_back(position, StoredCopy{broker, 0, storage.sizes[position]});
                }
            }
            ++position;
        }
    }
    storeCopies(storage, copies);
    for (const Broker& broker : metadata.brokers) {
        // A topic that cannot be measured would otherwise hide the size of every broker that holds it.
        std::vector<std::int64_t>& own = held[broker.id];
        const bool empty = own.empty();
        storage.brokers[broker.id].partial = std::erase(own, unknownSize) > 0;
        storage.brokers[broker.id].bytes = empty ? 0 : sumOfSizes(own);
    }
    return storage;
}

int Storage::positionOf(const TopicPartition& place) const
{
    const Layout::Entry* entry = layout->find(place.topic);
    return entry && place.partition >= 0 && place.partition < entry->count ? entry->first + place.partition : -1;
}

std::span<const std::int64_t> Storage::sizesOf(const QString& topic, size_t& hint) const
{
    const Layout::Entry* entry = layout->find(topic, hint);
    return entry ? entry->of(sizes) : std::span<const std::int64_t>();
}

std::span<const StoredCopy> Storage::copiesAt(int position) const
{
    if (position < 0) {
        return {};
    }
    return std::span(copies).subspan(firstCopies[position], firstCopies[position + 1] - firstCopies[position]);
}

const StoredCopy* Storage::copyAt(int position, int broker) const
{
    const auto all = copiesAt(position);
    const auto found = std::ranges::find(all, broker, &StoredCopy::broker);
    return found == all.end() ? nullptr : &*found;
}

const BrokerDisk& Storage::diskOf(int broker) const
{
    static const BrokerDisk unknown;
    const auto found = brokers.find(broker);
    return found == brokers.end() ? unknown : found->second;
}

double Storage::copiedShare(const TopicPartition& place, const std::vector<int>& adding) const
{
    const int position = positionOf(place);
    const std::int64_t size = sizeAt(position);
    if (refusal || size <= 0 || adding.empty()) {
        return unknownNumber;
    }
    double copied = 0;
    for (const int broker : adding) {
        if (diskOf(broker).dirs.empty()) {
            return unknownNumber;
        }
        const StoredCopy* copy = copyAt(position, broker);
        copied += copy ? std::min(copy->bytes, size) : 0;
    }
    return copied / size / adding.size();
}

std::int64_t sumOfSizes(std::span<const std::int64_t> sizes)
{
    const bool known = !sizes.empty() && std::ranges::min(sizes) >= 0;
    return known ? std::reduce(sizes.begin(), sizes.end()) : unknownSize;
}

} // namespace topicscope
