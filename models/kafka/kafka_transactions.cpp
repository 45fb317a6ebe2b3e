#include "models/kafka/kafka_transactions.h"

#include "models/base/task.h"
#include "models/kafka/errors.h"
#include "models/kafka/wire/routes.h"
#include "models/kafka/wire/transaction_messages.h"

#include <QUuid>

namespace topicscope::kafka {
namespace {

using OpenWrites = std::map<TopicPartition, Result<std::vector<OpenWrite>>>;

Error withVersionNeeded(Error error)
{
    if (error.kind == ErrorKind::Unsupported) {
        error.summary = "Brokers before Kafka 3.0 cannot list or describe transactions.";
    }
    return error;
}

Result<Transaction> transactionOf(const wire::DescribeTransactionsResponse::Transaction& reply, int coordinator)
{
    Transaction transaction{.id = QString::fromStdString(reply.transactionalId),
                            .producerId = reply.producerId,
                            .state = QString::fromStdString(reply.transactionState),
                            .coordinator = coordinator,
                            .producerEpoch = reply.producerEpoch,
                            .timeoutMs = reply.transactionTimeoutMs,
                            .startedMs = reply.transactionStartTimeMs};
    for (const auto& topic : reply.topics) {
        for (const int partition : topic.partitions) {
            transaction.partitions.push_back({QString::fromStdString(topic.topic), partition});
        }
    }
    std::ranges::sort(transaction.partitions, std::less());
    return withMissingPermission("Describe on transactional id " + transaction.id, checkCode(reply.errorCode)).map([&] {
        return transaction;
    });
}

void addOpenWrites(const wire::DescribeProducersResponse& reply, OpenWrites& writes)
{
    for (const auto& topic : reply.topics) {
        for (const auto& partition : topic.partitions) {
            const TopicPartition place{QString::fromStdString(topic.name), partition.partitionIndex};
            std::vector<OpenWrite> open;
            for (const auto& producer : partition.activeProducers) {
                if (producer.currentTxnStartOffset >= 0) {
                    open.push_back({place, producer.producerId, producer.producerEpoch, producer.coordinatorEpoch,
                                    producer.currentTxnStartOffset, producer.lastTimestamp});
                }
            }
            std::ranges::sort(open, {}, &OpenWrite::startOffset);
            writes[place] = withMissingPermission("Read on topic " + place.topic,
                                                  checkCode(partition.errorCode, partition.errorMessage))
                                .map([&] { return open; });
        }
    }
}

class KafkaTransactions : public TransactionAdmin {
public:
    explicit KafkaTransactions(wire::SharedWire client) : m_client(std::move(client)) {}

    Result<TransactionList> listTransactions(const std::vector<std::int64_t>& producerIds,
                                             std::stop_token stop) override
    {
        const auto metadata = m_client->metadata(std::vector<std::string>{"__transaction_state"}, {stop});
        if (!metadata) {
            return Failure(metadata.error());
        }
        std::vector<Result<std::vector<Transaction>>> replies(metadata->brokers.size());
        inParallel(std::ssize(replies),
                   [&](qsizetype i) { replies[i] = listOnBroker(metadata->brokers[i].nodeId, producerIds, stop); });
        if (std::ranges::none_of(replies, [](const auto& reply) { return reply.has_value(); })) {
            return Failure(withVersionNeeded(replies.front().error()));
        }
        TransactionList list{.gap = whyIdsMayBeHidden(metadata->brokers.front().nodeId, stop)};
        for (const auto& reply : replies) {
            if (reply) {
                std::ranges::copy(*reply, std::back_inserter(list.transactions));
            } else {
                list.gap = {reply.error().kind, "A broker did not list its transactions, so some may be missing.",
                            reply.error().oneLine()};
            }
        }
        for (const auto& topic : metadata->topics) {
            if (std::ranges::any_of(topic.partitions, [](const auto& partition) { return partition.leaderId < 0; })) {
                list.gap = {ErrorKind::Unreachable,
                            "Some transactions may be missing, because they have no coordinator.",
                            "A partition of __transaction_state has no leader."};
            }
        }
        std::ranges::sort(list.transactions, {}, &Transaction::id);
        return list;
    }

    std::vector<Result<Transaction>> describeTransactions(const std::vector<Transaction>& listed,
                                                          std::stop_token stop) override
    {
        std::map<int, wire::DescribeTransactionsRequest> requests;
        for (const Transaction& each : listed) {
            requests[each.coordinator].transactionalIds.push_back(each.id.toStdString());
        }
        std::map<std::string, Result<Transaction>> found;
        for (const auto& [coordinator, request] : requests) {
            const auto reply = askBroker(coordinator, request, stop);
            for (const std::string& id : request.transactionalIds) {
                found[id] = reply ? leftOutOfReply("the transaction") : Failure(reply.error());
            }
            for (size_t i = 0; reply && i < reply->transactionStates.size(); ++i) {
                const auto& state = reply->transactionStates[i];
                found[state.transactionalId] = transactionOf(state, coordinator);
            }
        }
        std::vector<Result<Transaction>> results;
        std::ranges::transform(listed, std::back_inserter(results),
                               [&](const Transaction& each) { return found[each.id.toStdString()]; });
        return results;
    }

    OpenWrites readOpenWrites(const std::vector<TopicPartition>& places, std::stop_token stop) override
    {
        QStringList topics;
        std::ranges::transform(places, std::back_inserter(topics), &TopicPartition::topic);
        topics.removeDuplicates();
        wire::Routes routes(m_client);
        // A failure shows in each partition's route.
        std::ignore = routes.refresh(topics, stop);
        OpenWrites writes;
        std::map<int, std::map<QString, std::vector<int>>> byLeader;
        for (const TopicPartition& place : places) {
            const auto route = routes.find(place.topic, place.partition);
            writes[place] = route ? leftOutOfReply("the partition") : Failure(route.error());
            if (route) {
                byLeader[route->leaderId][place.topic].push_back(place.partition);
            }
        }
        for (const auto& [leader, partitions] : byLeader) {
            wire::DescribeProducersRequest request;
            for (const auto& [topic, ids] : partitions) {
                request.topics.push_back({topic.toStdString(), ids});
            }
            const auto reply = askBroker(leader, request, stop);
            if (reply) {
                addOpenWrites(*reply, writes);
                continue;
            }
            for (const auto& [topic, ids] : partitions) {
                for (const int id : ids) {
                    writes[{topic, id}] = Failure(withVersionNeeded(reply.error()));
                }
            }
        }
        return writes;
    }

    Result<> abortWrite(const Permit& /*permit*/, const OpenWrite& write, std::stop_token stop) override
    {
        wire::Routes routes(m_client);
        const auto route = routes.refresh({write.place.topic}, stop).and_then([&] {
            return routes.find(write.place.topic, write.place.partition);
        });
        if (!route) {
            return Failure(unsent(route.error()));
        }
        // A partition that has no marker of this producer yet tells -1, and Kafka's own tool then sends 0.
        const wire::WriteTxnMarkersRequest request{
            {{.producerId = write.producerId,
              .producerEpoch = static_cast<std::int16_t>(write.producerEpoch),
              .topics = {{write.place.topic.toStdString(), {write.place.partition}}},
              .coordinatorEpoch = std::max(write.coordinatorEpoch, 0)}}};
        const auto outcomeOf = [](const wire::WriteTxnMarkersResponse& reply) -> Result<> {
            if (reply.markers.empty() || reply.markers[0].topics.empty() ||
                reply.markers[0].topics[0].partitions.empty()) {
                return leftOutOfReply("the partition");
            }
            return checkCode(reply.markers[0].topics[0].partitions[0].errorCode);
        };
        return withMissingPermission("Alter or ClusterAction on the cluster",
                                     m_client->channel(route->leader)
                                         ->call(request, {stop, std::chrono::seconds(15), std::chrono::seconds(1)})
                                         .and_then(outcomeOf));
    }

private:
    template <class Request>
    wire::ReplyTo<Request> askBroker(int broker, const Request& request, const std::stop_token& stop)
    {
        return m_client->channel(broker).and_then([&](const auto& channel) { return channel->call(request, {stop}); });
    }

    Result<std::vector<Transaction>> listOnBroker(int broker, const std::vector<std::int64_t>& producerIds,
                                                  const std::stop_token& stop)
    {
        return askBroker(broker, wire::ListTransactionsRequest{{}, producerIds}, stop).and_then([&](const auto& reply) {
            std::vector<Transaction> transactions;
            transactions.reserve(reply.transactionStates.size());
            for (const auto& each : reply.transactionStates) {
                transactions.push_back({QString::fromStdString(each.transactionalId), each.producerId,
                                        QString::fromStdString(each.transactionState), broker});
            }
            return checkCode(reply.errorCode).map([&] { return transactions; });
        });
    }

    /// A broker silently leaves out the ids that the account may not describe. Only an account that may describe every
    /// id is allowed to ask about a made-up id.
    std::optional<Error> whyIdsMayBeHidden(int broker, const std::stop_token& stop)
    {
        const auto reply =
            askBroker(broker, wire::DescribeTransactionsRequest{{QUuid::createUuid().toString().toStdString()}}, stop);
        if (!reply) {
            return reply.error();
        }
        if (reply->transactionStates.empty() || codeOf(reply->transactionStates.front().errorCode) ==
                                                    RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED) {
            return Error{
                ErrorKind::NotAuthorized,
                "Some transactions may be missing, because this account may not describe every transactional id.",
                {},
                "The account needs Describe on all transactional ids."};
        }
        return std::nullopt;
    }

    wire::SharedWire m_client;
};

} // namespace

std::unique_ptr<TransactionAdmin> createTransactionAdmin(wire::SharedWire client)
{
    return std::make_unique<KafkaTransactions>(std::move(client));
}

} // namespace topicscope::kafka
