#pragma once

#include "models/diagnosis/producer_census.h"
#include "models/lab/scenario.h"

namespace topicscope {

/// Needs the contents of some of the sample's records, to try compression on.
std::vector<ProducerFinding> findingsOf(const ProducerCensus& census);

/// Gives the scenario the partitioner, the settings and the number of the producers that write as this one does.
/// `batch.size` and `linger.ms` are not stored, so they are estimates from the batches.
void copyProducerSettings(const SampledProducer& producer, const ProducerCensus& census, Scenario& scenario);

} // namespace topicscope
