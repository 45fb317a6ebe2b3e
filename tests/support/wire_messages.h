#pragma once

#include "models/kafka/wire/broker_messages.h"
#include "models/kafka/wire/commit_messages.h"
#include "models/kafka/wire/config_messages.h"
#include "models/kafka/wire/group_messages.h"
#include "models/kafka/wire/log_messages.h"
#include "models/kafka/wire/login_messages.h"
#include "models/kafka/wire/move_messages.h"
#include "models/kafka/wire/produce_messages.h"
#include "models/kafka/wire/quorum_messages.h"
#include "models/kafka/wire/quota_messages.h"
#include "models/kafka/wire/scram_messages.h"
#include "models/kafka/wire/share_messages.h"
#include "models/kafka/wire/streams_messages.h"
#include "models/kafka/wire/transaction_messages.h"

namespace topicscope::test {

/// Calls `visit` with an empty request of each kind. The specification test and the fuzzer go by this list.
void forEachRequest(const auto& visit)
{
    using namespace kafka::wire;
    std::apply(
        [&](auto&&... requests) { (visit(requests), ...); },
        std::tuple<ApiVersionsRequest, SaslHandshakeRequest, SaslAuthenticateRequest, MetadataRequest,
                   ListOffsetsRequest, FetchRequest, FindCoordinatorRequest, OffsetFetchRequest, OffsetCommitRequest,
                   ListGroupsRequest, DescribeGroupsRequest, ConsumerGroupDescribeRequest, DeleteGroupsRequest,
                   OffsetDeleteRequest, DescribeLogDirsRequest, DescribeClusterRequest,
                   AlterPartitionReassignmentsRequest, ListPartitionReassignmentsRequest, ElectLeadersRequest,
                   DescribeConfigsRequest, IncrementalAlterConfigsRequest, DescribeProducersRequest,
                   DescribeTransactionsRequest, ListTransactionsRequest, WriteTxnMarkersRequest, InitProducerIdRequest,
                   ProduceRequest, FeatureVersionsRequest, DescribeClientQuotasRequest, AlterClientQuotasRequest,
                   DescribeQuorumRequest, ShareGroupDescribeRequest, DescribeShareGroupOffsetsRequest,
                   AlterShareGroupOffsetsRequest, DeleteShareGroupOffsetsRequest, StreamsGroupDescribeRequest,
                   DescribeUserScramCredentialsRequest, AlterUserScramCredentialsRequest>());
}

} // namespace topicscope::test
