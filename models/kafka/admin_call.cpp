#include "models/kafka/admin_call.h"

#include "models/base/clock.h"
#include "models/kafka/errors.h"

#include <algorithm>

namespace topicscope::kafka {

using namespace std::chrono_literals;

Options AdminCall::options() const
{
    Options options(rd_kafka_AdminOptions_new(client->get(), RD_KAFKA_ADMIN_OP_ANY));
    const int milliseconds = static_cast<int>(timeout.count());
    rd_kafka_AdminOptions_set_request_timeout(options.get(), milliseconds, nullptr, 0);
    rd_kafka_AdminOptions_set_operation_timeout(options.get(), milliseconds, nullptr, 0);
    if (broker) {
        rd_kafka_AdminOptions_set_broker(options.get(), *broker, nullptr, 0);
    }
    return options;
}

Result<Event> AdminCall::operator()(const std::function<void(rd_kafka_AdminOptions_t*, rd_kafka_queue_t*)>& send) const
{
    if (stop.stop_requested()) {
        return Failure(unsent(cancelled().value()));
    }
    if (!client) {
        return Failure(unsent(client.error()));
    }
    const Queue queue(rd_kafka_queue_new(client->get()));
    send(options().get(), queue.get());
    Event event = nextEvent(queue.get(), Clock::now() + timeout + 1s, stop);
    if (!event && stop.stop_requested()) {
        event = nextEvent(queue.get(), Clock::now() + replyWaitAfterStop, {});
    }
    if (!event) {
        return stop.stop_requested() ? cancelled() : Failure(explain(RD_KAFKA_RESP_ERR__TIMED_OUT));
    }
    if (const auto code = rd_kafka_event_error(event.get())) {
        return Failure(explain(code, rd_kafka_event_error_string(event.get())));
    }
    return event;
}

Event nextEvent(rd_kafka_queue_t* queue, Clock::time_point deadline, const std::stop_token& stop)
{
    const std::stop_callback wake(stop, [queue] { rd_kafka_queue_yield(queue); });
    while (!stop.stop_requested()) {
        const auto left = std::max(0ms, std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()));
        if (Event event{rd_kafka_queue_poll(queue, static_cast<int>(left.count()))}; event || left == 0ms) {
            return event;
        }
    }
    return nullptr;
}

} // namespace topicscope::kafka
