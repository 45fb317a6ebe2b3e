#include "models/lab/prediction.h"

#include <map>

namespace topicscope {

Prediction predict(const Partitioner& partitioner, const KeyStream& keys, const Workload& workload, int partitions)
{
    Prediction prediction{&partitioner, {}, std::vector<std::int64_t>(partitions)};
    std::map<const SpreadRule*, Spreader> spreaders;
    for (const std::uint32_t index : keys.records()) {
        const Key key = keys.key(index);
        auto partition = partitioner.place(key, partitions);
        if (!partition) {
            const SpreadRule& rule = partitioner.spreadFor(key);
            Spreader& spreader = spreaders[&rule];
            if (!spreader) {
                spreader = rule.start({.partitions = partitions, .seed = static_cast<std::uint64_t>(workload.seed)});
            }
            partition = spreader(workload.valueBytes, 1000.0 * prediction.assignment.size() / workload.rate);
            prediction.simulated |= rule.simulated;
        }
        prediction.assignment.push_back(*partition);
        ++prediction.counts[*partition];
    }
    return prediction;
}

} // namespace topicscope
