#include "models/lab/workload.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace topicscope {

Result<KeyStream> generateKeys(const Workload& workload, const std::stop_token& stop)
{
    std::mt19937_64 engine(workload.seed);
    const int distinct = workload.pattern == KeyPattern::None ? 1 : workload.distinctKeys;
    KeyStream stream;
    std::vector<double> cumulative;
    double total = 0;
    for (int number = 1; number <= distinct; ++number) {
        const std::string key = QString(workload.keyTemplate).replace("{n}", QString::number(number)).toStdString();
        stream.addKey(workload.pattern == KeyPattern::None ? Key() : key);
        total += workload.pattern == KeyPattern::Zipf ? std::pow(number, -workload.zipfExponent) : 1;
        cumulative.push_back(total);
    }
    for (int record = 0; record < workload.records; ++record) {
        const double draw = std::ldexp(static_cast<double>(engine() >> 11), -53) * total;
        stream.addRecord(std::ranges::lower_bound(cumulative, draw) - cumulative.begin());
    }
    return stop.stop_requested() ? Result<KeyStream>(cancelled()) : std::move(stream);
}

} // namespace topicscope
