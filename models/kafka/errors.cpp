#include "models/kafka/errors.h"

#include <algorithm>
#include <array>

namespace topicscope::kafka {
namespace {

struct Explanation {
    rd_kafka_resp_err_t code;
    ErrorKind kind;
    const char* summary;
    const char* advice = "";
};

/// librdkafka has no name for this code.
constexpr auto inconsistentTopicId = static_cast<rd_kafka_resp_err_t>(103);

constexpr auto explanations = std::to_array<Explanation>({
    {RD_KAFKA_RESP_ERR_INVALID_REPLICATION_FACTOR, ErrorKind::InvalidReplication,
     "The cluster cannot hold that many replicas.",
     "Each replica needs a broker of its own, so choose no more replicas than there are brokers."},
    {RD_KAFKA_RESP_ERR_INVALID_PARTITIONS, ErrorKind::InvalidPartitions, "Kafka can only add partitions.",
     "Ask for more partitions than the topic has now. To have fewer, create a new topic and move the clients to it."},
    {RD_KAFKA_RESP_ERR_TOPIC_DELETION_DISABLED, ErrorKind::DeletionDisabled,
     "This cluster does not allow topics to be deleted.",
     "Its brokers run with delete.topic.enable=false. An operator must change that and restart them."},
    {RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS, ErrorKind::AlreadyExists, "That topic name is taken.",
     "Choose another name."},
    {RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION, ErrorKind::InvalidName, "Kafka does not accept that topic name.",
     "Use 1 to 249 ASCII letters, digits, '.', '_' or '-'. Names such as a.b and a_b collide, so only one of them can "
     "exist."},
    {RD_KAFKA_RESP_ERR_INVALID_CONFIG, ErrorKind::InvalidConfig, "The broker does not accept that config.",
     "Check the config's name and its value."},
    {RD_KAFKA_RESP_ERR_POLICY_VIOLATION, ErrorKind::InvalidInput, "A limit or policy of this cluster forbids that."},
    {RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART, ErrorKind::NotFound, "The topic or partition does not exist."},
    {RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC, ErrorKind::NotFound, "The topic does not exist."},
    {RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION, ErrorKind::NotFound, "The partition does not exist."},
    {RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED, ErrorKind::NotAuthorized,
     "This account may not do that to the topic.", "Ask for the matching permission on the topic."},
    {RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED, ErrorKind::NotAuthorized,
     "This account may not do that to the group.", "Ask for the matching permission on the group."},
    {RD_KAFKA_RESP_ERR_SECURITY_DISABLED, ErrorKind::NotFound, "This cluster has no authorizer, so it has no ACLs.",
     "Every account may do everything."},
    {RD_KAFKA_RESP_ERR__AUTHENTICATION, ErrorKind::Authentication, "The brokers no longer accept this login.",
     "Connect again with current credentials."},
    {RD_KAFKA_RESP_ERR_SASL_AUTHENTICATION_FAILED, ErrorKind::Authentication, "The broker refused the login.",
     "Connect again with current credentials."},
    {RD_KAFKA_RESP_ERR_UNSUPPORTED_VERSION, ErrorKind::Unsupported, "The broker does not support that request."},
    {RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_ID, ErrorKind::NotFound, "The topic no longer exists."},
    {inconsistentTopicId, ErrorKind::NotFound, "The broker has a different topic id for that topic name."},
    {RD_KAFKA_RESP_ERR_UNSUPPORTED_COMPRESSION_TYPE, ErrorKind::Unsupported,
     "The broker will not serve the topic's compression type to this client."},
    {RD_KAFKA_RESP_ERR_INVALID_MSG, ErrorKind::Storage, "The broker found corrupt data."},
    {RD_KAFKA_RESP_ERR_FENCED_LEADER_EPOCH, ErrorKind::Other, "The partition has a new leader.",
     "Try again in a moment."},
    {RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS, ErrorKind::Other, "The coordinator is still loading its state.",
     "Try again in a moment."},
    {RD_KAFKA_RESP_ERR_GROUP_ID_NOT_FOUND, ErrorKind::NotFound, "The group does not exist."},
    {RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE, ErrorKind::Other,
     "The coordinator is down, or cannot replicate its writes.",
     "Check the brokers that hold __consumer_offsets for a group, or __transaction_state for a transaction."},
    {RD_KAFKA_RESP_ERR_NOT_COORDINATOR, ErrorKind::Other, "Another broker has become the coordinator.",
     "Try again in a moment."},
    {RD_KAFKA_RESP_ERR_NON_EMPTY_GROUP, ErrorKind::GroupActive, "The group has members.", "Stop its consumers first."},
    {RD_KAFKA_RESP_ERR_UNKNOWN_MEMBER_ID, ErrorKind::GroupActive, "The group has members.",
     "Stop its consumers first."},
    {RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE, ErrorKind::InvalidInput, "The partition does not have that offset."},
    {RD_KAFKA_RESP_ERR_UNSUPPORTED_FOR_MESSAGE_FORMAT, ErrorKind::InvalidInput,
     "The topic's message format does not support that request.",
     "Message formats older than Kafka 0.10 have no timestamps. Use an offset instead of a time."},
    {RD_KAFKA_RESP_ERR_NOT_LEADER_OR_FOLLOWER, ErrorKind::Other, "The broker is no longer the partition's leader.",
     "Leadership is moving. Try again in a moment."},
    {RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE, ErrorKind::Other, "The partition has no leader at the moment.",
     "Try again once a leader has been elected."},
    {RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE, ErrorKind::Other, "The partition's new leader is still catching up.",
     "Try again in a moment."},
    {RD_KAFKA_RESP_ERR_KAFKA_STORAGE_ERROR, ErrorKind::Storage,
     "The broker cannot use the disk that holds the partition.", "Look for an offline log directory on that broker."},
    {RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED, ErrorKind::NotAuthorized,
     "This account may not use that transactional id.", ""},
    {RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED, ErrorKind::NotAuthorized,
     "This account may not do that to the cluster.", "Ask for the matching permission on the cluster."},
    {RD_KAFKA_RESP_ERR_GROUP_SUBSCRIBED_TO_TOPIC, ErrorKind::GroupActive, "The group is reading this topic now.",
     "Stop its consumers first."},
    {RD_KAFKA_RESP_ERR_PREFERRED_LEADER_NOT_AVAILABLE, ErrorKind::Other, "The preferred leader is down or not in sync.",
     "Try again once that broker is back in the ISR."},
    {RD_KAFKA_RESP_ERR_INVALID_REPLICA_ASSIGNMENT, ErrorKind::InvalidReplication,
     "The controller does not accept those replicas."},
    {RD_KAFKA_RESP_ERR_NO_REASSIGNMENT_IN_PROGRESS, ErrorKind::NotFound, "The partition is not being moved."},
    {RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS, ErrorKind::Other, "Too few replicas are in sync to accept writes.",
     "With acks=all, a partition needs at least min.insync.replicas replicas in sync."},
    {RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE, ErrorKind::InvalidInput, "The record or its batch is too large.",
     "Lower the value size or batch.size, or raise the topic's max.message.bytes."},
    {RD_KAFKA_RESP_ERR_INVALID_RECORD, ErrorKind::InvalidInput, "The broker rejected the record.",
     "If this is a compacted topic, every record must have a key."},
    {RD_KAFKA_RESP_ERR__MSG_TIMED_OUT, ErrorKind::TimedOut, "No broker acknowledged the record in time.",
     "Check that the topic still exists, and that the partition has a leader and enough replicas in sync."},
    {RD_KAFKA_RESP_ERR__PURGE_QUEUE, ErrorKind::Cancelled, "Stopped before the record was sent."},
    {RD_KAFKA_RESP_ERR__PURGE_INFLIGHT, ErrorKind::OutcomeUnknown, "Stopped while the record was in flight.",
     "The broker may still have stored it."},
    {RD_KAFKA_RESP_ERR__TIMED_OUT, ErrorKind::TimedOut, "The cluster did not answer in time."},
    {RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT, ErrorKind::TimedOut, "The cluster did not answer in time."},
    {RD_KAFKA_RESP_ERR__TRANSPORT, ErrorKind::Unreachable, "No broker can be reached."},
    {RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN, ErrorKind::Unreachable, "No broker can be reached."},
});

/// A broker also gives these after it has written a change, when replication is slow or its role has moved meanwhile.
constexpr std::array inconclusiveCodes{RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE,
                                       RD_KAFKA_RESP_ERR_NOT_COORDINATOR,
                                       RD_KAFKA_RESP_ERR_NOT_CONTROLLER,
                                       RD_KAFKA_RESP_ERR_NOT_LEADER_OR_FOLLOWER,
                                       RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS_AFTER_APPEND,
                                       RD_KAFKA_RESP_ERR_NETWORK_EXCEPTION,
                                       RD_KAFKA_RESP_ERR_UNKNOWN};

constexpr std::array temporaryCodes{RD_KAFKA_RESP_ERR_COORDINATOR_LOAD_IN_PROGRESS,
                                    RD_KAFKA_RESP_ERR_COORDINATOR_NOT_AVAILABLE,
                                    RD_KAFKA_RESP_ERR_NOT_COORDINATOR,
                                    RD_KAFKA_RESP_ERR_NOT_CONTROLLER,
                                    RD_KAFKA_RESP_ERR_NOT_LEADER_OR_FOLLOWER,
                                    RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE,
                                    RD_KAFKA_RESP_ERR_REPLICA_NOT_AVAILABLE,
                                    RD_KAFKA_RESP_ERR_FENCED_LEADER_EPOCH,
                                    RD_KAFKA_RESP_ERR_UNKNOWN_LEADER_EPOCH,
                                    RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE,
                                    RD_KAFKA_RESP_ERR_KAFKA_STORAGE_ERROR,
                                    RD_KAFKA_RESP_ERR_NETWORK_EXCEPTION};

} // namespace

Error explain(rd_kafka_resp_err_t code, const char* brokerText)
{
    Error error{.summary = QString("The request failed with %1.").arg(rd_kafka_err2name(code)),
                .detail = brokerText && *brokerText ? brokerText : rd_kafka_err2str(code),
                .inconclusive = std::ranges::count(inconclusiveCodes, code) > 0,
                .temporary = std::ranges::count(temporaryCodes, code) > 0};
    if (const auto* known = std::ranges::find(explanations, code, &Explanation::code); known != explanations.end()) {
        error.kind = known->kind;
        error.summary = known->summary;
        error.advice = known->advice;
    }
    return error;
}

Result<> check(rd_kafka_resp_err_t code, const char* brokerText)
{
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
        return {};
    }
    return Failure(explain(code, brokerText));
}

Result<> check(const rd_kafka_error_t* error)
{
    return check(rd_kafka_error_code(error), rd_kafka_error_string(error));
}

rd_kafka_resp_err_t codeOf(std::int16_t code)
{
    // Lower numbers are librdkafka's own errors, and its type holds no higher ones.
    return code >= -1 && code <= 255 ? static_cast<rd_kafka_resp_err_t>(code) : RD_KAFKA_RESP_ERR_UNKNOWN;
}

Error explainCode(std::int16_t code, const std::string& brokerText)
{
    return explain(codeOf(code), brokerText.c_str());
}

Result<> checkCode(std::int16_t code, const std::string& brokerText)
{
    return check(codeOf(code), brokerText.c_str());
}

Result<> checkConfigCode(std::int16_t code, const std::string& brokerText)
{
    const rd_kafka_resp_err_t known = codeOf(code);
    return check(known == RD_KAFKA_RESP_ERR_INVALID_REQUEST ? RD_KAFKA_RESP_ERR_INVALID_CONFIG : known,
                 brokerText.c_str());
}

Failure leftOutOfReply(const QString& what)
{
    return Failure(Error{.summary = QString("The broker's reply did not include %1.").arg(what), .inconclusive = true});
}

Failure groupLeftOut()
{
    return leftOutOfReply("the group");
}

Error withMissingPermission(const QString& permission, Error error)
{
    const QString opening = "This account lacks the permission ";
    // Keep a permission that is already named: the inner call knows better which one was missing.
    if (error.kind == ErrorKind::NotAuthorized && !error.summary.startsWith(opening)) {
        error.summary = opening + permission + '.';
        error.advice = "Ask for an ACL that allows it.";
    }
    return error;
}

} // namespace topicscope::kafka
